-- Reads the baskets that hold each itemset. Gives the value of each of its items' rows in them.
-- Decimals add up to the same in any order, which doubles do not.
SELECT h.id, m.code, coalesce(sum(v.value), 0) AS value
FROM {{ holders }} AS h
JOIN (SELECT id, unnest(codes) AS code FROM {{ itemsets }} AS s) AS m ON m.id = h.id
JOIN (
    SELECT basket, code, sum(CAST(value AS DECIMAL(28, 8))) AS value FROM {{ rows }} AS r GROUP BY basket, code
) AS v ON v.basket = h.basket AND v.code = m.code
GROUP BY h.id, m.code
