-- Reads condensed itemsets. Gives how many there are of each length and number of spare items.
SELECT length, spares, count(*) AS itemsets
FROM {{ nodes }}
GROUP BY length, spares
