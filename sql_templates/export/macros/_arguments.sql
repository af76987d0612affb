{# Reads the macros' parameters. Gives the expressions that parse and check them. #}

{# Through text, for a decimal literal cast straight to DOUBLE can miss an exact boundary. #}
{% macro share(parameter) -%}
TRY_CAST(replace(CAST({{ parameter }} AS VARCHAR), '%', 'e-2') AS DOUBLE)
{%- endmacro %}

{% macro whole(parameter) -%}
regexp_full_match(CAST({{ parameter }} AS VARCHAR), '[1-9]\d{0,17}(\.0*)?')
{%- endmacro %}

{# WHEN clauses that raise, for the parameters that both macros have. #}
{% macro mining_checks() -%}
WHEN min_support IS NOT NULL AND ({{ share("min_support") }} BETWEEN 1e-300 AND 1) IS NOT TRUE
    THEN error(
        'min_support must be above 0 and at most 1, like 0.01 or ''1%''. For a number of baskets, use min_count.'
    )
WHEN NOT {{ whole("min_count") }}
    THEN error('min_count must be a whole number, 1 or more. For a share of the baskets, use min_support.')
WHEN NOT {{ whole("max_length") }}
    THEN error('max_length must be a whole number, 1 or more.')
WHEN {{ whole("max_itemsets") }} IS NOT TRUE
    THEN error('max_itemsets must be a whole number, 1 or more.')
{%- endmacro %}
