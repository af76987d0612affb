-- Reads pairs. Gives the mean count of a pair, and the mean and the highest count of a first item.
SELECT avg(CAST(n AS DOUBLE)) AS n, avg(CAST(n + lost AS DOUBLE)) AS first_n, max(n + lost) AS most
FROM {{ pairs }}
