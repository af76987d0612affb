-- Reads itemsets. Gives those drawn from what was named for the antecedent, with an item of each family named there.
SELECT m.id
FROM (SELECT id, length, unnest(codes) AS code FROM {{ itemsets }}) AS m
JOIN {{ codes }} AS c ON c.code = m.code
JOIN {{ wanted.items }} AS w ON w.item = c.item AND (w.antecedent = 1 OR w.left_family IS NOT NULL)
GROUP BY m.id
HAVING count(*) = min(m.length) AND count(DISTINCT w.left_family) = {{ wanted.left_families }}
