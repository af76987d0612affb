-- Reads a family of itemsets. Gives the unions of two siblings, from three items up, that are not yet known.
WITH members AS (
    SELECT codes, length, list_slice(codes, 1, length - 1) AS prefix, list_extract(codes, length) AS last
    FROM {{ family }}
    WHERE length BETWEEN 2 AND {{ longest - 1 }}
)
SELECT row_number() OVER () AS id, codes, length, 0 AS n, CASE WHEN length = 0 THEN codes END AS spare, 0 AS spares
FROM (
    SELECT list_append(a.codes, b.last) AS codes, a.length + 1 AS length
    FROM members AS a
    JOIN members AS b ON b.prefix = a.prefix AND b.last > a.last
) AS j
WHERE NOT EXISTS (SELECT 1 FROM {{ known }} AS k WHERE k.codes = j.codes)
LIMIT {{ most }}
