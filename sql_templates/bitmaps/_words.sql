{# Expressions over a row's words, w0, w1, ... Each holds 63 baskets, and each of those counts `weights[i]` times. #}

{% macro baskets(weights, a, b=none) -%}
{% for weight, same in weights | enumerate | groupby(1) %}
{{ " + " if not loop.first }}({% for i, _ in same %}
{{ " + " if not loop.first }}CAST(bit_count({{ a }}.w{{ i }}{{ " & %s.w%d" % (b, i) if b }}) AS INTEGER)
{%- endfor %}){{ " * CAST(%d AS BIGINT)" % weight if weight > 1 }}
{%- endfor %}
{%- endmacro %}

{% macro both(weights) -%}
{% for i in range(weights | length) %}{{ ", " if i }}a.w{{ i }} & b.w{{ i }} AS w{{ i }}{% endfor %}
{%- endmacro %}

{% macro names(weights, table) -%}
{% for i in range(weights | length) %}{{ ", " if i }}{{ table }}.w{{ i }}{% endfor %}
{%- endmacro %}

{% macro bit(position) -%}
(CAST(1 AS BIGINT) << CAST({{ position }} AS INTEGER))
{%- endmacro %}

{# Aggregates `bits` into the word that `word` names. #}
{% macro gather(weights, word, bits) -%}
{% for i in range(weights | length) %}
{{ ", " if i }}bit_or({{ bits if loop.length == 1 else "CASE WHEN %s = %d THEN %s ELSE 0 END" % (word, i, bits) }}) AS w{{ i }}
{%- endfor %}
{%- endmacro %}
