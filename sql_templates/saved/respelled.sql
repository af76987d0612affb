-- Reads saved rules. Gives their items and segments as the data's types write them. Runs only in DuckDB.
{% import "sources/macros.sql" as m %}
{% macro respelled(value, kind) -%}
{% set text = "CAST(%s AS VARCHAR)" % value %}
{% set typed = "TRY_CAST(%s AS %s)" % (text, kind) %}
coalesce(CASE WHEN {{ "CAST(CAST(%s AS VARCHAR) AS DOUBLE) = TRY_CAST(%s AS DOUBLE)" % (typed, text) if kind.startswith("DECIMAL") else "TRUE" }}
        THEN CAST({{ typed }} AS VARCHAR) END, nullif({{ text }}, ''))
{%- endmacro %}
SELECT * REPLACE (
    {% for side, kind in lists.items() %}
    list_transform({{ side }}, lambda item: {{ respelled("item", kind) }}) AS {{ side }}{{ "," if segments or not loop.last }}
    {% endfor %}
    {% for segment, kind in segments.items() %}
    {% if kind %}
    {{ respelled("r." ~ segment, kind) }}
    {% else %}
    -- Spaces around it count only where the data has them too.
    CASE WHEN r.{{ segment }} IN (SELECT CAST({{ segment }} AS VARCHAR) FROM {{ groups }}) THEN r.{{ segment }} ELSE {{ m.tidied("r." ~ segment) }} END
    {% endif %}
    AS {{ segment }}{{ "," if not loop.last }}
    {% endfor %}
)
FROM {{ rules }} AS r
