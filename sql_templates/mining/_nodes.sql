{# The last columns of a node that stands for one itemset alone. Engines spell a list's type differently, so its NULL
   takes the type of another list. #}
{% macro no_perfect_extensions(like) -%}
CASE WHEN 1 = 0 THEN {{ like }} END AS perfect, 0 AS perfect_count
{%- endmacro %}
