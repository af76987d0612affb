-- Reads condensed itemsets. Gives each with all of its spare items, and a signature that every superset's covers.
{% import "bitmaps/_words.sql" as words %}
WITH fullest AS (
    SELECT id, list_sort(list_concat(codes, spare), 'ASC') AS codes, length + spares AS length, n FROM {{ nodes }}
)
SELECT f.*, m.rarest, {{ words.names(range(width), "m") }}
FROM fullest AS f
JOIN (
    SELECT id, min(code) AS rarest, {{ words.gather(range(width), "divide(code - 1, 63) %% %d" % width, words.bit("code % 63")) }}
    FROM (SELECT id, unnest(codes) AS code FROM fullest) AS members
    GROUP BY id
) AS m ON m.id = f.id
