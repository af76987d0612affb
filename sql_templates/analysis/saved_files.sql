{# Restores saved rules that were written to a text file, where lists became JSON and formulas were escaped. All of this
   runs in DuckDB. #}

{% block array_text %}
{# An expression for a list's text. Items must come back exactly as they were written, so the raw cell is used if it
   looks as fimsql wrote it. Otherwise the trimmed cell is used. #}
CAST(CASE WHEN prefix(CAST({{ raw | name }} AS VARCHAR), '["') THEN {{ raw | name }}
    ELSE {{ tidy | name }} END AS VARCHAR)
{% endblock %}

{% block arrays %}
-- Reads rules whose lists are text. Gives one row: a text that is no JSON array, and whether all items are integers.
SELECT min(CASE WHEN NOT json_valid(list) OR NOT regexp_matches(list, '^\[\s*[^\]\s]') THEN list END) AS wrong,
    bool_and(regexp_full_match(sides, '(\[-?\d{1,18}(, ?-?\d{1,18})*\])*')) AS integers
FROM (SELECT coalesce({{ column }}, '') AS list, concat({{ sides | join(", ") }}) AS sides FROM {{ source }})
{% endblock %}

{% block array %}
{# An expression. Numbers are split as text, since reading them as JSON would round them. #}
{% if integers %}
from_json({{ column }}, '["BIGINT"]')
{% else %}
CASE WHEN contains({{ column }}, '"') THEN from_json({{ column }}, '["VARCHAR"]')
    ELSE string_split(replace(trim({{ column }}), ' ', '')[2:-2], ',') END
{% endif %}
{% endblock %}

{% block unescaped %}
{# An expression for a cell without the apostrophe that was added to keep a spreadsheet from running it. #}
CASE WHEN regexp_matches({{ cell }}, {{ formula | text }}) THEN {{ cell }}[2:] ELSE {{ cell }} END
{% endblock %}
