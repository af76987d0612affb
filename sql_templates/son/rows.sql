-- Reads the coded rows. Gives them with their group, to be read once for each batch.
SELECT r.basket, c.grp, r.code
FROM {{ rows }} AS r
JOIN {{ codes }} AS c ON c.code = r.code
