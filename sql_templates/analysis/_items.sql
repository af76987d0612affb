{# Rules, carts and data may hold one item as different types, so items are matched by their text. #}
{% macro spelling(item, fold) %}{{ "lower" if fold }}(CAST({{ item }} AS VARCHAR)){% endmacro %}

{# A row for each item of each rule. `side` is 1 for the antecedent and 2 for the consequent. It avoids list_concat,
   which Snowflake's emulator cannot run on stored arrays. #}
{% macro members(rules) %}(
    SELECT id, 1 AS side, {{ "unnest(antecedent)" | element }} AS item FROM {{ rules }}
    UNION ALL SELECT id, 2 AS side, {{ "unnest(consequent)" | element }} AS item FROM {{ rules }}
){% endmacro %}
