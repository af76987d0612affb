-- Reads a column of text; gives some of its values, to suggest a type.
{% import "sources/macros.sql" as m with context %}
SELECT {{ cell }}
FROM {{ rows }}
WHERE lower({{ cell }}) NOT IN ({{ m.texts(missing) }})
LIMIT 200
