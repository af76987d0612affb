{# The ORDER BY list that puts the baskets `b`, joined to their keys `k`, earliest first. Among ids that are text, a
   longer one comes later, as #10 does after #9. #}
{% macro by_age(order, keys, timed) -%}
{{ "b.started ASC NULLS FIRST, " if timed }}
{%- for key, is_text in order.items() %}
{% set id = ("k." if keys else "b.") ~ key %}
{{ ", " if not loop.first }}{{ "length(%s) ASC, " % id if is_text }}{{ id }} ASC
{%- endfor %}
{%- endmacro %}

{# An offer's confidence with a pseudo-count: n / (a + pseudo_count), where a is n / confidence. A saved rule with no
   count keeps its plain confidence. #}
{% macro smoothed(offer, pseudo_count) -%}
{{ offer }}.confidence * coalesce({{ offer }}.n / ({{ offer }}.n + {{ pseudo_count }} * {{ offer }}.confidence), 1)
{%- endmacro %}
