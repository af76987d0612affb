{# A blank, or a frame's NaN, is no customer and no side. #}
{% macro known(value) -%}
CASE WHEN trim(CAST({{ value }} AS VARCHAR)) NOT IN ('', 'nan', 'NaN') THEN {{ value }} END
{%- endmacro %}
