-- Reads the items' row counts and the codes. Gives the number of rows that have a code.
SELECT coalesce(sum(i.n), 0) AS size
FROM {{ counts }} AS i
JOIN {{ codes }} AS c ON c.item = i.item AND c.grp = i.grp
