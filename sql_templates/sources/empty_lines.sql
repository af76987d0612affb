-- Reads a row per basket and field; gives the number of lines in which every field is blank.
SELECT count(*)
FROM (SELECT basket FROM {{ items }} GROUP BY basket HAVING count(item) = 0)
