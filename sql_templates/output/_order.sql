{# An ORDER BY list for `table`. `order` holds the columns, each with true if it is sorted in descending order. #}
{% macro by(order, table) -%}
{% for column, down in order -%}
{{ ", " if not loop.first }}{{ table }}.{{ column }} {{ "DESC" if down else "ASC" }} NULLS LAST
{%- endfor %}
{%- endmacro %}
