-- Reads the baskets. Gives how many there are of each size.
SELECT size, count(*) AS baskets FROM {{ baskets }} GROUP BY size
