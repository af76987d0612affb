{# Rules, carts and data may type an item differently, so they meet by its text. #}
{% macro spelling(item, fold) %}{{ "lower" if fold }}(CAST({{ item }} AS VARCHAR)){% endmacro %}
