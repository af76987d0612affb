-- Reads itemsets or rules. Gives SPMF's lines. A name that would be misread there is written as a JSON string.
{% macro items(column) -%}
array_to_string(list_transform(CAST({{ column }} AS VARCHAR[]), lambda item: CASE
    WHEN regexp_matches(item, '[\s"#[:cntrl:]]|^[=+@%\x{FEFF}-]') THEN CAST(to_json(item) AS VARCHAR) ELSE item END), ' ')
{%- endmacro %}
{% if rules %}
SELECT {{ items("antecedent") }} || ' ==> ' || {{ items("consequent") }}
    || ' #SUP: ' || count || ' #CONF: ' || confidence || ' #LIFT: ' || lift AS line
{% else %}
SELECT {{ items("itemset") }} || ' #SUP: ' || count AS line
{% endif %}
FROM {{ rows }}
