-- Reads a file's rows; gives the basket ids that are a word for a total and stand on one row only.
{% import "sources/macros.sql" as m with context %}
SELECT key1
FROM {{ rows }}
WHERE key1 IN ({{ m.texts(names) }}) AND {{ counted }}
GROUP BY key1
HAVING count(*) = 1
