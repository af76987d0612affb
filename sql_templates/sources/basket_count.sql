-- Reads rows; gives the number of baskets.
{% import "sources/macros.sql" as m with context %}
SELECT count(*)
FROM (SELECT DISTINCT {{ names | join(', ') }} FROM {{ rows }} AS counted WHERE NOT {{ m.keyless(keys, totals) }}) AS baskets
