{# Macros and scripts leave a CSV file to DuckDB. These checks tell where fimsql's own reader would read it
   differently. #}

{% macro untidy(text) -%}
(regexp_matches({{ text }}, '^[\s\pZ].*\S|\S.*[\s\pZ]$|\x{A0}|\n') OR {{ text }} <> nfc_normalize({{ text }}))
{%- endmacro %}

{# An id that may be a blank, a total or a remark. `bare` says that its basket has no item. #}
{% macro no_id(text, bare, words) -%}
(lower({{ text }}) IN ({{ (words.MISSING[1:] + words.TOTALS) | map("lower") | unique | texts }})
    OR regexp_matches({{ text }}, {{ words.SUBTOTAL | text }}) OR ({{ bare }} AND contains({{ text }}, ' ')))
{%- endmacro %}

{% macro refusal(cause) -%}
error('This file has ' || {{ cause }} || ', which only the fimsql command reads as it is meant. '
    || 'Use that, or load the file into a table as you mean it.')
{%- endmacro %}
