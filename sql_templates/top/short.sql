-- Reads the itemsets shown. Gives one row: the groups that have too few and can go lower, and the most of any of them.
SELECT count(*) AS groups, coalesce(max(s.itemsets), 0) AS most
FROM {{ groups }} AS g
LEFT JOIN (SELECT grp, count(*) AS itemsets FROM {{ shown }} GROUP BY grp) AS s ON s.grp = g.grp
WHERE g.need > 1 AND coalesce(s.itemsets, 0) < {{ top }}
