-- Reads baskets. Gives how many each group has, and its threshold in all the data.
SELECT b.grp, count(*) AS baskets, min(g.need) AS need
FROM {{ baskets }} AS b
JOIN {{ groups }} AS g ON g.grp = b.grp
GROUP BY b.grp
