-- Reads the data's items. Gives some of each family named: the items written family=value.
SELECT item
FROM (
    SELECT c.item, row_number() OVER (PARTITION BY f.prefix ORDER BY c.item ASC) AS place
    FROM (SELECT DISTINCT CAST(item AS VARCHAR) AS item FROM {{ counts }}) AS c
    JOIN {{ prefixes }} AS f ON substring(c.item, 1, length(f.prefix)) = f.prefix
) AS members
WHERE place <= {{ most }}
