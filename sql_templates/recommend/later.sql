-- Reads the rows. Gives the later baskets that have two or more items, with one of them, at random, `hidden`.
SELECT basket, 0 AS grp, item, turn = 1 AS hidden
FROM (
    SELECT basket, item, count(*) OVER (PARTITION BY basket) AS size, row_number() OVER (
        PARTITION BY basket ORDER BY hash(CAST(basket AS VARCHAR) || ' {{ seed }} ' || CAST(item AS VARCHAR)) ASC, item ASC
    ) AS turn
    FROM (
        SELECT DISTINCT p.place AS basket, r.item
        FROM {{ rows }} AS r
        JOIN {{ places }} AS p ON p.basket = r.basket AND p.place > {{ earlier }}
        WHERE r.item IS NOT NULL
    ) AS lines
) AS shuffled
WHERE size > 1
