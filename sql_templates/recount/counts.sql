-- Reads itemsets, and the words of their pairs. Gives every itemset with its count, zeros included.
{% import "bitmaps/_words.sql" as words %}
SELECT s.id, s.codes, s.length, CAST(coalesce(c.n, 0) AS BIGINT) AS n, s.spare, s.spares
FROM {{ itemsets }} AS s
LEFT JOIN (
    SELECT id, sum({{ words.baskets(weights, "w") }}) AS n
    FROM (
        SELECT m.id{% for i in range(weights | length) %}, bit_and(w.w{{ i }}) AS w{{ i }}{% endfor +%}
        FROM {{ members }} AS m
        JOIN {{ pair_words }} AS w ON w.parent = m.parent AND w.last = m.last
        GROUP BY m.id, w.block
        HAVING count(*) = min(m.length) - 1
    ) AS w
    GROUP BY id
    UNION ALL
    SELECT s.id, l.n
    FROM {{ itemsets }} AS s
    JOIN (SELECT code, count(*) AS n FROM {{ lines }} AS l GROUP BY code) AS l ON l.code = list_extract(s.codes, 1)
    WHERE s.length = 1
) AS c ON c.id = s.id
