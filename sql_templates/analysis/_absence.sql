{# Whether the item in the row `counts` has, on each side, over 1 / `times` of its share of the baskets on the other. #}
{% macro on_both_sides(counts, times) -%}
{{ times }} * {{ counts }}.n_a * {{ counts }}.total_b > {{ counts }}.n_b * {{ counts }}.total_a
    AND {{ times }} * {{ counts }}.n_b * {{ counts }}.total_a > {{ counts }}.n_a * {{ counts }}.total_b
{%- endmacro %}
