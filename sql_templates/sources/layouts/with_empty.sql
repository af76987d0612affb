-- Reads a row per basket and item, and the cells they came from; adds a row for each basket with no item.
{% set columns = names | join(', ') %}
SELECT {{ columns }}, item FROM {{ present }}
UNION ALL
SELECT {{ columns }}, NULL
FROM (
    SELECT {{ columns }} FROM {{ cells }} AS filled WHERE place = 0
    EXCEPT
    SELECT {{ columns }} FROM {{ present }}
) AS bare
