-- Reads the items' row counts. Gives a code, rarest first, to each item that may be frequent in its group.
SELECT CAST(row_number() OVER (ORDER BY c.n ASC, c.grp ASC, c.item ASC) AS INTEGER) AS code,
    c.grp, c.item, g.need, g.baskets
FROM {{ counts }} AS c
JOIN {{ groups }} AS g ON g.grp = c.grp
WHERE c.n >= g.need
