{# Expressions over a row's words, w0, w1, ... Each is a BIGINT of WORD baskets or a string of bits. #}

{% macro baskets(columns, a, b=none) -%}
({% for i in range(columns) %}
{% set count = "bit_count(%s.w%d%s)" % (a, i, " & %s.w%d" % (b, i) if b else "") %}
{{ "CAST(%s AS INTEGER)" % count if loop.first else " + " ~ count }}
{%- endfor %})
{%- endmacro %}

{% macro both(columns) -%}
{% for i in range(columns) %}{{ ", " if i }}a.w{{ i }} & b.w{{ i }} AS w{{ i }}{% endfor %}
{%- endmacro %}

{% macro names(columns, table) -%}
{% for i in range(columns) %}{{ ", " if i }}{{ table }}.w{{ i }}{% endfor %}
{%- endmacro %}

{% macro bit(position) -%}
(CAST(1 AS BIGINT) << CAST({{ position }} AS INTEGER))
{%- endmacro %}

{# The bit of a number within its word. #}
{% macro bit_of(number) -%}
{{ bit("%s %% %d" % (number, WORD)) }}
{%- endmacro %}

{# Columns `name`0, `name`1, ... in which only the bit of this number is set. #}
{% macro one_bit(number, name, width) -%}
{% for i in range(width) %}
{{ ", " if i }}CASE WHEN divide({{ number }}, {{ WORD }}) = {{ i }} THEN {{ bit_of(number) }} ELSE 0 END
    AS {{ name }}{{ i }}
{%- endfor %}
{%- endmacro %}

{# Aggregates `bits` into the word that `word` names. #}
{% macro gather(columns, word, bits) -%}
{% for i in range(columns) %}
{{ ", " if i }}bit_or({{ bits if loop.length == 1 else "CASE WHEN %s = %d THEN %s ELSE 0 END" % (word, i, bits) }}) AS w{{ i }}
{%- endfor %}
{%- endmacro %}

{# A code as a bit in one of three words. The `head` has those past `tail`, which are the commonest, each with a bit of its
   own. The others share the bits of `even` and `odd`. #}
{% macro marks(code, tail) -%}
CASE WHEN {{ code }} > {{ tail }} THEN {{ bit_of(code) }} ELSE 0 END AS head
{%- for name in ("even", "odd") %}, CASE WHEN {{ code }} <= {{ tail }} AND {{ code }} % 2 = {{ loop.index0 }} THEN {{ bit_of(code) }} ELSE 0 END AS {{ name }}{% endfor %}
{%- endmacro %}
