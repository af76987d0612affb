-- Reads itemsets. Gives how many there are of each length and count.
SELECT length, n, count(*) AS itemsets FROM {{ itemsets }} AS s GROUP BY length, n
