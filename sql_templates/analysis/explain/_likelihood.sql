{# Log likelihood ratios of two groups having a rate each, against their sharing one. A group has y out of w. #}

{% macro term(seen, due) -%}
CASE WHEN {{ seen }} > 1e-9 THEN ({{ seen }}) * ln(({{ seen }}) / greatest({{ due }}, 1e-100)) ELSE 0 END
{%- endmacro %}

{% macro poisson(y1, w1, y2, w2) -%}
{% set rate = "((%s) + (%s)) / greatest((%s) + (%s), 1e-100)" % (y1, y2, w1, w2) %}
({{ term(y1, "(%s) * %s" % (w1, rate)) }} + {{ term(y2, "(%s) * %s" % (w2, rate)) }})
{%- endmacro %}

{% macro binomial(y1, w1, y2, w2) -%}
({{ poisson(y1, w1, y2, w2) }} + {{ poisson("(%s) - (%s)" % (w1, y1), w1, "(%s) - (%s)" % (w2, y2), w2) }})
{%- endmacro %}
