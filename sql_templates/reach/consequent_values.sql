-- Reads rules, and the value of each item of their itemsets. Gives the value of each rule's consequent.
SELECT m.id, m.consequent_id, CAST(sum(v.value) AS DOUBLE) AS value
FROM (
    SELECT r.id, r.consequent_id, unnest(s.codes) AS code
    FROM {{ rules }} AS r
    JOIN {{ itemsets }} AS s ON s.id = r.consequent_id
) AS m
JOIN {{ values }} AS v ON v.id = m.id AND v.code = m.code
GROUP BY m.id, m.consequent_id
