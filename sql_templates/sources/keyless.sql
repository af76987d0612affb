-- Reads rows; gives the number that have no basket id.
{% import "sources/macros.sql" as m with context %}
SELECT count(*) FROM {{ rows }} AS checked WHERE {{ m.keyless(keys, totals) }} AND {{ counted }}
