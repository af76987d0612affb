-- Reads itemsets. Gives each an id, in the form of a condensed itemset that has nothing set aside.
SELECT row_number() OVER () AS id, codes, length, n, CASE WHEN length = 0 THEN codes END AS spare, 0 AS spares
FROM {{ itemsets }} AS s
