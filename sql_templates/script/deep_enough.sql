-- Reads the last level. Fails if its itemsets could still grow, so that none is lost in silence. Otherwise gives it.
SELECT l.*
FROM {{ level }} AS l
CROSS JOIN (SELECT CASE WHEN candidates > 0 THEN {{ failure | native }} ELSE 1 END AS checked FROM {{ families }} AS f) AS c
WHERE c.checked = 1
