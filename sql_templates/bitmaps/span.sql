-- Reads pairs. Gives the mean count of a pair, and of its first item.
SELECT avg(CAST(n AS DOUBLE)) AS n, avg(CAST(n + lost AS DOUBLE)) AS first_n
FROM {{ pairs }}
