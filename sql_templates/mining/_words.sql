{# Expressions over a row's words, w0, w1, ... Each is a BIGINT of WORD baskets or a string of bits, and each of its baskets
   counts `weights[i]` times. #}

{% macro baskets(weights, a, b=none) -%}
{% for weight, same in weights | enumerate | groupby(1) %}
{{ " + " if not loop.first }}({% for i, _ in same %}
{% set count = "bit_count(%s.w%d%s)" % (a, i, " & %s.w%d" % (b, i) if b else "") %}
{{ "CAST(%s AS INTEGER)" % count if loop.first else " + " ~ count }}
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

{# The bit of a number within its word. #}
{% macro bit_of(number) -%}
{{ bit("%s %% %d" % (number, WORD)) }}
{%- endmacro %}

{# Aggregates `bits` into the word that `word` names. #}
{% macro gather(weights, word, bits) -%}
{% for i in range(weights | length) %}
{{ ", " if i }}bit_or({{ bits if loop.length == 1 else "CASE WHEN %s = %d THEN %s ELSE 0 END" % (word, i, bits) }}) AS w{{ i }}
{%- endfor %}
{%- endmacro %}

{# Joins the slots `s` to the codes `c` of their items: through the lines, or else as the basket's mask tells. #}
{% macro holding(lines, codes) -%}
{% if lines %}
JOIN {{ lines }} AS l ON l.basket = s.basket
JOIN {{ codes }} AS c ON c.code = l.code
{%- else %}
JOIN {{ codes }} AS c ON (s.basket & {{ bit("c.code - 1") }}) <> 0
{%- endif %}
{%- endmacro %}
