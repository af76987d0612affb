-- Reads rows; gives each item that differs from a commoner one only by case, with that one's spelling.
SELECT item, spelling
FROM (
    SELECT item, first_value(item) OVER (PARTITION BY lower(upper(item)) ORDER BY uses DESC, item) AS spelling
    FROM (SELECT item, count(*) AS uses FROM {{ rows }} AS counted GROUP BY item) AS items
) AS spelled
WHERE item <> spelling
