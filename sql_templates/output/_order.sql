{# Columns, each with whether it descends. #}
{% macro by(order, table) -%}
{% for column, down in order %}{{ ", " if not loop.first }}{{ table }}.{{ column }} {{ "DESC" if down else "ASC" }} NULLS LAST{% endfor %}
{%- endmacro %}
