-- Reads condensed itemsets. Gives each with all of its spare items, and a signature that every superset's covers.
{% import "bitmaps/_words.sql" as words %}
WITH fullest AS (
    SELECT id, list_sort(list_concat(codes, spare), 'ASC') AS codes, length + spares AS length, n FROM {{ nodes }}
)
SELECT f.*, m.rarest, m.signature
FROM fullest AS f
JOIN (
    SELECT id, min(code) AS rarest, bit_or({{ words.bit("code % 63") }}) AS signature
    FROM (SELECT id, unnest(codes) AS code FROM fullest) AS members
    GROUP BY id
) AS m ON m.id = f.id
