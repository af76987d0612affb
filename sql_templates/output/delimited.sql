-- Reads a result. Gives it for a CSV file: lists as JSON arrays, and no cell that a spreadsheet would run as a formula.
SELECT {% for column, kind in columns %}
    {% set cell = column | name %}
    {{ ", " if not loop.first }}{% if kind.endswith("[]") %}to_json({{ cell }})
    {%- elif kind == "VARCHAR" %}CASE WHEN regexp_matches({{ cell }}, {{ formula | text }}) THEN '''' || {{ cell }} ELSE {{ cell }} END
    {%- else %}{{ cell }}{% endif %} AS {{ titles[loop.index0] | name }}
{% endfor %}
FROM {{ rows }}
