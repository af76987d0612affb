-- Reads the rows. Gives the item with the highest support, its count, and the size of its group.
SELECT CAST(h.item AS VARCHAR) AS item, h.n, g.baskets
FROM (SELECT grp, item, count(DISTINCT basket) AS n FROM {{ rows }} AS r WHERE item IS NOT NULL GROUP BY grp, item) AS h
JOIN {{ groups }} AS g ON g.grp = h.grp
ORDER BY CAST(h.n AS DOUBLE) / g.baskets DESC, h.n DESC, h.item ASC
LIMIT 1
