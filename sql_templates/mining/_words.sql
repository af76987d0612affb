{# Expressions that turn numbers into the bits of words. A word is a BIGINT, of which WORD bits are used. #}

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

{# Aggregates `bits` into the columns w0, w1, ... The expression `word` says which column each row belongs to. #}
{% macro gather(columns, word, bits) -%}
{% for i in range(columns) %}
{% set picked = bits if loop.length == 1 else "CASE WHEN %s = %d THEN %s ELSE 0 END" % (word, i, bits) %}
{{ ", " if i }}bit_or({{ picked }}) AS w{{ i }}
{%- endfor %}
{%- endmacro %}

{# A code as a bit in one of three words. The commonest items, whose codes are above `tail`, each have a bit of their
   own in `head`. The other items share the bits of `even` and `odd`. #}
{% macro marks(code, tail) -%}
CASE WHEN {{ code }} > {{ tail }} THEN {{ bit_of(code) }} ELSE 0 END AS head
{%- for name in ("even", "odd") %},
    CASE WHEN {{ code }} <= {{ tail }} AND {{ code }} % 2 = {{ loop.index0 }} THEN {{ bit_of(code) }} ELSE 0 END
        AS {{ name }}
{%- endfor %}
{%- endmacro %}
