-- Reads baskets and offers. Gives each basket the first {{ top }} items that it lacks: by rules, then bestsellers.
-- Of any one list of offers, a basket can need only that many more than it has items.
{% set after_rules = "CAST(%d AS BIGINT)" % 2**40 %}
WITH sizes AS (SELECT basket, count(spelling) + {{ top }} AS turns FROM {{ held }} GROUP BY basket)
SELECT basket, rank, place % {{ after_rules }} AS place, place > {{ after_rules }} AS filled
FROM (
    SELECT basket, place, row_number() OVER (PARTITION BY basket ORDER BY place ASC) AS rank
    FROM (
        SELECT basket, spelling, min(place) AS place
        FROM (
            {% if matches %}
            SELECT h.basket, o.spelling, o.place
            FROM {{ matches.holders }} AS h
            JOIN sizes AS s ON s.basket = h.basket
            JOIN {{ matches.offers }} AS o ON o.id = h.id AND o.turn <= s.turns
            {% endif %}
            {{ "UNION ALL" if matches and bestsellers }}
            {% if bestsellers %}
            SELECT s.basket, b.spelling, b.place + {{ after_rules }} AS place
            FROM sizes AS s
            JOIN (SELECT t.turns, b.* FROM (SELECT DISTINCT turns FROM sizes) AS t JOIN {{ bestsellers }} AS b ON b.place <= t.turns) AS b
                ON b.turns = s.turns
            {% endif %}
        ) AS offered
        GROUP BY basket, spelling
    ) AS o
    WHERE NOT EXISTS (SELECT 1 FROM {{ held }} AS h WHERE h.basket = o.basket AND h.spelling = o.spelling)
) AS ranked
WHERE rank <= {{ top }}
