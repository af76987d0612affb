-- Reads the rows. Gives those of the first {{ earlier }} baskets.
SELECT r.*
FROM {{ rows }} AS r
JOIN {{ places }} AS p ON p.basket = r.basket AND p.place <= {{ earlier }}
