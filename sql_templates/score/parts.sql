-- Reads the coded members of rules. Gives each rule's antecedent (1), consequent (2) and whole (3) as an itemset,
-- where the data has all of its items.
SELECT id, part, list_sort(array_agg(code), 'ASC') AS codes, count(*) AS length
FROM (
    SELECT id, side AS part, code FROM {{ members }}
    UNION
    SELECT id, 3 AS part, code FROM {{ members }}
) AS m
GROUP BY id, part
HAVING count(code) = count(*)
