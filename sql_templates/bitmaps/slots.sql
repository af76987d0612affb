-- Reads the baskets. Gives each a block, and a slot among those of its weight there.
{% import "bitmaps/_words.sql" as words %}
SELECT basket, weight, block, row_number() OVER (PARTITION BY grp, weight, block ORDER BY basket) - 1 AS slot
FROM (
    SELECT *, CAST(hash(basket) % {{ blocks }} AS INTEGER) AS block
    FROM (
        {% if patterns %}
        -- Copies are split into powers of two, so that a few weights serve all.
        SELECT p.basket, 0 AS grp, {{ words.bit("t.i") }} AS weight
        FROM {{ patterns }} AS p
        JOIN range({{ powers }}) AS t(i) ON (p.copies & {{ words.bit("t.i") }}) <> 0
        {% else %}
        SELECT l.basket, c.grp, 1 AS weight
        FROM {{ lists }} AS l
        JOIN {{ codes }} AS c ON c.code = list_extract(l.codes, 1)
        {% endif %}
    ) AS weighted
) AS placed
