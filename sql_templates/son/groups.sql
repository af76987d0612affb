-- Reads the rows. Gives a group for each chunk of each group, with its share of the threshold, rounded up.
{% from "son/_chunk.sql" import chunk %}
SELECT s.grp * {{ chunks }} + s.chunk AS grp, s.baskets,
    greatest(1, divide(g.need * s.baskets + s.total - 1, s.total)) AS need
FROM (
    SELECT *, CAST(sum(baskets) OVER (PARTITION BY grp) AS BIGINT) AS total
    FROM (
        SELECT grp, chunk, count(*) AS baskets
        FROM (SELECT grp, {{ chunk(chunks) }} AS chunk FROM (SELECT DISTINCT grp, basket FROM {{ rows }} AS r) AS b) AS c
        GROUP BY grp, chunk
    ) AS sizes
) AS s
JOIN {{ groups }} AS g ON g.grp = s.grp
