-- Reads the itemsets. Gives those of {{ shortest }} to {{ longest }} items, each with its subsets `within` that lack just one.
WITH positions AS (SELECT CAST(i + 1 AS INTEGER) AS i FROM range({{ longest }}) AS t(i)),
drops AS (
    SELECT k.i AS length, d.i AS dropped, list_sort(array_agg(p.i), 'ASC') AS kept
    FROM positions AS k
    JOIN positions AS d ON d.i <= k.i
    JOIN positions AS p ON p.i <= k.i AND p.i <> d.i
    WHERE k.i >= {{ shortest }}
    GROUP BY k.i, d.i
)
SELECT s.id, s.length, s.n, s.dropped, t.id AS subset_id, t.n AS subset_n
FROM (
    SELECT s.id, s.length, s.n, list_extract(s.codes, d.dropped) AS dropped, list_select(s.codes, d.kept) AS subset
    FROM {{ itemsets }} AS s
    JOIN drops AS d ON d.length = s.length
) AS s
JOIN (SELECT id, codes, n FROM {{ within }} WHERE length BETWEEN {{ shortest - 1 }} AND {{ longest - 1 }}) AS t
    ON t.codes = s.subset
