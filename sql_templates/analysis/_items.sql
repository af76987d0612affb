{# Rules, carts and data may type an item differently, so they meet by its text. #}
{% macro spelling(item, fold) %}{{ "lower" if fold }}(CAST({{ item }} AS VARCHAR)){% endmacro %}

{# A row for each item of each side: 1 is the antecedent, 2 the consequent.
   Not list_concat, which Snowflake's emulator cannot run on stored arrays. #}
{% macro members(rules) %}(
    SELECT id, 1 AS side, {{ "unnest(antecedent)" | element }} AS item FROM {{ rules }}
    UNION ALL SELECT id, 2 AS side, {{ "unnest(consequent)" | element }} AS item FROM {{ rules }}
){% endmacro %}
