{# Finds the stretches of time in which an item was not on sale. #}

{% block places %}
-- Reads the baskets' times. Gives each basket its `place`, which is the number of earlier baskets, and `upto`, which
-- also counts the baskets with the same time.
{% set side = "s.side" if sides else "t.group_id" %}
SELECT t.basket, {{ side }} AS side, rank() OVER (PARTITION BY {{ side }} ORDER BY t.ticks ASC) - 1 AS place,
    count(*) OVER (PARTITION BY {{ side }} ORDER BY t.ticks ASC) AS upto,
    count(*) OVER (PARTITION BY {{ side }}) AS total
FROM {{ times }} AS t
{{ "JOIN %s AS s ON s.basket = t.basket" % sides if sides }}
WHERE t.ticks IS NOT NULL
{% endblock %}

{% block gaps %}
-- Reads the lines. Gives the runs of baskets without an item that are too long to be chance. A run ends at each sale of
-- the item, and one more follows its last sale.
WITH sales AS (
    SELECT l.code, p.side, p.place, p.upto, p.total, count(*) OVER (PARTITION BY l.code, p.side) AS n,
        max(p.upto) OVER (
            PARTITION BY l.code, p.side ORDER BY p.place ASC ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING
        ) AS previous
    FROM {{ lines }} AS l
    JOIN {{ places }} AS p ON p.basket = l.basket
)
SELECT code, side, low, high, total
FROM (
    SELECT code, side, coalesce(previous, 0) AS low, place AS high, n, total FROM sales
    UNION ALL
    SELECT code, side, max(upto) AS low, min(total) AS high, min(n) AS n, min(total) AS total
    FROM sales
    GROUP BY code, side
) AS runs
WHERE (high - low) * n >= {{ missed }} * total AND high - low >= {{ share | double }} * total
{% endblock %}
