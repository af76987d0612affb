{# Baskets `b`, with their keys `k`, from the earliest. A longer id comes later, as #10 does after #9. #}
{% macro by_age(order, keys, timed) -%}
{{ "b.started ASC NULLS FIRST, " if timed }}
{%- for key, is_text in order.items() %}
{% set id = ("k." if keys else "b.") ~ key %}
{{ ", " if not loop.first }}{{ "length(%s) ASC, " % id if is_text }}{{ id }} ASC
{%- endfor %}
{%- endmacro %}

{# An offer's confidence, as if its antecedent had `doubt` more baskets without the item. #}
{% macro doubted(offer, doubt) -%}
{{ offer }}.confidence * coalesce({{ offer }}.n / ({{ offer }}.n + {{ doubt }} * {{ offer }}.confidence), 1)
{%- endmacro %}
