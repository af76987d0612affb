-- Reads pairs and the baskets' lists. Numbers, from 0, the baskets of each first item that may hold {{ least }} of its pairs.
{% import "bitmaps/_words.sql" as words %}
-- The basket is named only where its list will have to be read.
SELECT CASE WHEN p.in_tail > 0 THEN l.basket END AS basket, l.head, l.code,
    CAST(row_number() OVER (PARTITION BY l.code) - 1 AS INTEGER) AS slot
FROM (SELECT basket, head, unnest(codes) AS code FROM {{ lists }}) AS l
JOIN {{ partners }} AS p ON p.code = l.code
WHERE bit_count(l.head & p.head) + p.in_tail >= {{ least }}
