-- Reads the rows. Gives each basket with its size, or with its number of rows, which is no less.
SELECT basket, min(grp) AS grp, count({{ "DISTINCT " if exact }}item) AS size
FROM {{ rows }} AS r
GROUP BY basket
