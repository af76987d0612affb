{# An expression: text as a number with the given decimal mark, else NULL. Currency signs and thousands marks may
   be there. A leading zero, as in 007, makes it a code and not a number, unless it is `padded`. #}
{% set group = ',' if decimal == '.' else '.' %}
{% set money = '[$€£¥ \u00a0]*' %}
{% set spaces = " '\u00a0\u202f" %}
{% set whole = '(' ~ ('[0-9]+' if padded else '0|[1-9][0-9]*')
    ~ '|[1-9][0-9]{0,2}([' ~ group ~ spaces ~ '][0-9]{3})+)' %}
{% set digits = '(' ~ whole ~ '([' ~ decimal ~ '][0-9]*)?|[' ~ decimal ~ '][0-9]+)([eE][-+]?[0-9]+)?' %}
CASE WHEN regexp_full_match({{ cell }}, {{ (money ~ '[-+]?' ~ money ~ digits ~ money) | text }})
    THEN CAST(replace(regexp_replace({{ cell }}, {{ ('[$€£¥' ~ group ~ spaces ~ ']') | text }}, '', 'g'), ',', '.')
        AS {{ kind }}) END
