-- Reads the members of saved rules. Gives a code, rarest first, to each that the data has.
SELECT CAST(row_number() OVER (ORDER BY n ASC, grp ASC, item ASC) AS INTEGER) AS code, grp, item
FROM (SELECT DISTINCT grp, item, n FROM {{ members }} WHERE item IS NOT NULL) AS items
