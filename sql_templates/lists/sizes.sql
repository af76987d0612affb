-- Reads the baskets' lists. Gives the number of lines, and of pairs of lines that share a basket.
SELECT coalesce(sum(size), 0) AS lines, coalesce(sum(divide(size * (size - 1), 2)), 0) AS pairs
FROM (SELECT CAST(len(codes) AS BIGINT) AS size FROM {{ lists }} AS l) AS sizes
