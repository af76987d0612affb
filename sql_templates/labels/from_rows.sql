-- Reads rows of item, label. Gives each item its commonest name that is not blank.
SELECT item, label
FROM (
    SELECT item, label, row_number() OVER (PARTITION BY item ORDER BY count(*) DESC, label ASC) AS place
    FROM {{ rows }} AS r
    WHERE trim(label) <> '' AND item IS NOT NULL
    GROUP BY item, label
) AS ranked
WHERE place = 1
