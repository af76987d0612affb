-- Reads attributes' values; gives per attribute how many there are, and how many have a digit.
SELECT place, count(*), count(CASE WHEN regexp_matches(cell, '[0-9]') THEN 1 END)
FROM {{ values }}
GROUP BY place
