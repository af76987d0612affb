-- Reads condensed itemsets. Gives them with items in place of codes.
SELECT m.id, min(c.grp) AS grp, min(m.length) AS length, min(m.n) AS n, min(m.spares) AS spares,
    array_agg(c.item) FILTER (WHERE m.core) AS codes, array_agg(c.item) FILTER (WHERE NOT m.core) AS spare
FROM (
    SELECT id, length, n, spares, TRUE AS core, unnest(codes) AS code FROM {{ nodes }}
    UNION ALL
    SELECT id, length, n, spares, FALSE AS core, unnest(spare) AS code FROM {{ nodes }} WHERE spares > 0
) AS m
JOIN {{ codes }} AS c ON c.code = m.code
GROUP BY m.id
