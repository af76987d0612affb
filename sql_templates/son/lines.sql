-- Reads one batch of chunks. Gives its basket lines, in the codes of all the data.
SELECT DISTINCT basket, item AS code
FROM {{ rows }} AS r
