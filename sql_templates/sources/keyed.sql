-- Reads rows; gives those that have a basket id.
{% import "sources/macros.sql" as m with context %}
SELECT * FROM {{ rows }} AS checked WHERE NOT {{ m.keyless(keys, totals) }}
