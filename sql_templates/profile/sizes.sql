-- Reads the rows. Gives, for each size of basket, their number, and their rows that are blank or repeat an item.
SELECT size, count(*) AS baskets, sum(blank) AS blank, sum(filled - size) AS repeats
FROM (
    SELECT count(DISTINCT item) AS size, count(*) - count(item) AS blank, count(item) AS filled
    FROM {{ rows }} AS r
    GROUP BY basket
) AS sizes
GROUP BY size
