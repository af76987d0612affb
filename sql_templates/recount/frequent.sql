-- Reads the same itemsets, counted on each part of the baskets. Gives those that are frequent in the whole.
SELECT s.id, s.codes, s.length, t.n, s.spare, s.spares
FROM {{ counts[0] }} AS s
JOIN (
    SELECT id, CAST(sum(n) AS BIGINT) AS n
    FROM ({% for part in counts %}{{ " UNION ALL " if not loop.first }}SELECT id, n FROM {{ part }}{% endfor %}) AS parts
    GROUP BY id
) AS t ON t.id = s.id
JOIN {{ codes }} AS c ON c.code = list_extract(s.codes, 1)
WHERE t.n >= c.need
