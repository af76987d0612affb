{# Prepares a result's rows for each format of file. #}

{% block delimited %}
-- Reads a result. Gives it for a CSV file: lists as JSON arrays, and no cell that a spreadsheet would run as a formula.
SELECT {% for column, kind in columns %}
    {% set cell = column | name %}
    {{ ", " if not loop.first }}{% if kind.endswith("[]") %}to_json({{ cell }})
    {%- elif kind == "VARCHAR" %}CASE WHEN regexp_matches({{ cell }}, {{ formula | text }})
        THEN '''' || {{ cell }} ELSE {{ cell }} END
    {%- else %}{{ cell }}{% endif %} AS {{ titles[loop.index0] | name }}
{% endfor %}
FROM {{ rows }}
{% endblock %}

{% block json %}
-- Reads a result. Gives it for JSON, which has no infinity: a measure has null for it, and a segment has its text.
SELECT {% for column, kind in columns %}
    {% set cell = column | name %}
    {{ ", " if not loop.first }}{% if kind not in ("FLOAT", "DOUBLE") %}{{ cell }}
    {%- elif loop.index > segments %}CASE WHEN isfinite({{ cell }}) THEN {{ cell }} END
    {%- else %}CASE WHEN isfinite({{ cell }}) THEN to_json({{ cell }})
        ELSE to_json(CAST({{ cell }} AS VARCHAR)) END{% endif %} AS {{ cell }}
{% endfor %}
FROM {{ rows }}
{% endblock %}

{% block spmf %}
-- Reads itemsets, rules or sequences. Gives them as lines in SPMF's format. A name that would be misread there is
-- written as a JSON string.
{% macro items(column) -%}
array_to_string(list_transform(CAST({{ column }} AS VARCHAR[]), lambda item: CASE
    WHEN regexp_matches(item, '[\s"#[:cntrl:]]|^[=+@%\x{FEFF}-]')
        THEN CAST(to_json(item) AS VARCHAR) ELSE item END), ' ')
{%- endmacro %}
{% if first == "sequence" %}
SELECT array_to_string(list_transform(sequence, lambda itemset: {{ items("itemset") }} || ' -1 '), '')
    || '#SUP: ' || count AS line
{% elif first == "antecedent" %}
SELECT {{ items("antecedent") }} || ' ==> ' || {{ items("consequent") }}
    || ' #SUP: ' || count || ' #CONF: ' || confidence || ' #LIFT: ' || lift AS line
{% else %}
SELECT {{ items("itemset") }} || ' #SUP: ' || count AS line
{% endif %}
FROM {{ rows }}
{% endblock %}
