{# Expressions over a mask of `width` words. In a pattern, # stands for the word's number. #}

{% macro each(pattern, width, between=", ") -%}
{% for i in range(width) %}{{ between if i }}{{ pattern | replace("#", i) }}{% endfor %}
{%- endmacro %}

{% macro meet(a, b, width) %}({{ each("(%s# & %s#) <> 0" % (a, b), width, " OR ") }}){% endmacro %}

{% macro size(mask, width) %}({{ each("CAST(bit_count(%s#) AS INTEGER)" % mask, width, " + ") }}){% endmacro %}

{# Whether every bit of `a` is set in `b`. #}
{% macro within(a, b, width) %}({{ each("(%s# & %s#) = %s#" % (a, b, a), width, " AND ") }}){% endmacro %}

{# The number of bits that are set in both. #}
{% macro shared(a, b, width) %}({{ each("CAST(bit_count(%s# & %s#) AS INTEGER)" % (a, b), width, " + ") }}){% endmacro %}
