-- Reads the rows. Gives how many each item has in each group: no fewer than the baskets that hold it.
SELECT {{ "grp" if grouped else "min(grp) AS grp" }}, item, count(*) AS n
FROM {{ rows }} AS r
WHERE item IS NOT NULL
GROUP BY {{ "grp, " if grouped }}item
