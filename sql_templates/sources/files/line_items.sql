-- Reads a regular CSV file of basket and item; gives the same, tidied.
{% import "sources/_text.sql" as m %}
SELECT {{ m.tidied('raw0') if ids else 'CAST(raw0 AS BIGINT)' }} AS basket, {{ m.tidied('raw1') }} AS item
FROM {{ m.read_csv(scan) }}
