{# How a basket's cell and stratum are written as one integer each. No other file knows the digits.

   A stratum is a class of baskets (their group, period and so on), a part (a side, or a customer) and a band of sizes.
   The size that counts is that of the items other than a rule's consequent, so a basket has two strata: one for the
   rules whose consequent it lacks, and one for those whose consequent it holds. They differ if one item fewer is in the
   band before. The cell is twice the first stratum, plus 1 if they differ. #}
{% set BANDS = 128 %}

{# A size is a band of its own up to 8. From there on, four bands make a doubling. #}
{% macro band(size) -%}
CASE WHEN {{ size }} <= 8 THEN {{ size }}
    ELSE 8 + CAST(ceil(4 * ln(CAST({{ size }} AS DOUBLE) / 8) / ln(2.0) - 1e-9) AS INTEGER) END
{%- endmacro %}

{% macro cell(class, part, parts, size) -%}
(CAST({{ class }} AS BIGINT) * {{ parts }} + {{ part }}) * {{ 2 * BANDS }}
{%- if size %} + 3 * {{ band(size) }} - {{ band("greatest(" ~ size ~ " - 1, 0)") }}{% endif %}
{%- endmacro %}

{% macro strata_differ(cell) %}{{ cell }} % 2 <> 0{% endmacro %}

{% macro stratum_lacking(cell) %}divide({{ cell }}, 2){% endmacro %}

{% macro stratum_holding(cell) %}(divide({{ cell }}, 2) - {{ cell }} % 2){% endmacro %}

{% macro part_of_stratum(stratum, parts) %}(divide({{ stratum }}, {{ BANDS }}) % {{ parts }}){% endmacro %}

{% macro part_of_cell(cell, parts) %}{{ part_of_stratum(stratum_lacking(cell), parts) }}{% endmacro %}
