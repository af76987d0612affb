-- Reads a CSV file; gives the columns needed as tidy text or integers, and marks the rows with no values.
{% import "sources/macros.sql" as m with context %}
SELECT
    {% for at in narrow %}
    {% set raw = 'raw' ~ at %}
    {% if at in integers %}
    TRY_CAST({{ raw }} AS BIGINT) AS cell{{ at }},
    CAST(cell{{ at }} AS VARCHAR) IS DISTINCT FROM {{ raw }} AS misfit{{ at }},
    {% elif keep_json | default(false) %}
    CASE WHEN prefix({{ raw }}, '["') THEN {{ raw }} ELSE {{ m.tidied(raw) }} END AS cell{{ at }},
    {% else %}
    {{ m.tidied(raw) }} AS cell{{ at }},
    {% endif %}
    {% endfor %}
    {% if wide %}
    *,
    {% endif %}
    CASE WHEN ascii(raw0) BETWEEN 33 AND 126 THEN FALSE
        ELSE NOT regexp_matches(concat({% for at in range(scan.width) %}raw{{ at }}{{ ', ' if not loop.last }}{% endfor %}), '[^\s\pZ]')
    END AS empty
FROM {{ m.read_csv(scan) }}
