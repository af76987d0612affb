-- Reads the basket lines. Gives the number of pairs of lines that share a basket.
SELECT coalesce(sum(divide(size * (size - 1), 2)), 0) AS pairs
FROM (SELECT count(*) AS size FROM {{ lines }} GROUP BY basket) AS sizes
