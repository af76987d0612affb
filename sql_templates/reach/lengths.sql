-- Reads itemsets. Gives their lengths.
SELECT DISTINCT length FROM {{ itemsets }} AS s
