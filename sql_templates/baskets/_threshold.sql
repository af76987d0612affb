{# The least count that is frequent among `baskets`: no fewer than `count`, and with one division no less than `share`.
   Rounding up the product can be one off: 7 of 100 meets 0.07, though ceil(0.07 * 100) is 8. #}
{% macro min_count(baskets, count, share) -%}
{% set guess = "CAST(ceil(%s * %s) AS BIGINT)" % (share, baskets) %}
{% if share %}
greatest({{ count }}, CASE
        WHEN {{ baskets }} = 0 THEN 1
        WHEN CAST({{ guess }} - 1 AS DOUBLE) / {{ baskets }} >= {{ share }} THEN {{ guess }} - 1
        WHEN CAST({{ guess }} AS DOUBLE) / {{ baskets }} >= {{ share }} THEN {{ guess }}
        ELSE {{ guess }} + 1
    END)
{%- else %}
CAST({{ count }} AS BIGINT)
{%- endif %}
{%- endmacro %}
