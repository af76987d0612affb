-- Reads the coded rows. Gives each basket as a set: a repeated item counts once.
SELECT DISTINCT basket, code
FROM {{ rows }} AS coded
