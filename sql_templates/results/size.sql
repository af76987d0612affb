-- Reads a result. Gives its number of rows.
SELECT count(*) AS size FROM {{ rows }} AS t
