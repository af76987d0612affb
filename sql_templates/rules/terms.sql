-- Reads two-by-two tables. Gives the most terms that any needs.
SELECT coalesce(max(terms), 0) AS terms FROM {{ tables }}
