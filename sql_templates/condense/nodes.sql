-- Reads itemsets with signatures. Gives them as nodes.
SELECT id, codes, length, n, CASE WHEN length = 0 THEN codes END AS spare, 0 AS spares
FROM {{ itemsets }}
