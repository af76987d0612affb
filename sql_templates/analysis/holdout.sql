{# Trying recommendations on the latest baskets. #}

{% block places %}
-- Reads the rows. Gives each basket its place in time, or else in the order of the user's ids.
SELECT b.basket, row_number() OVER (ORDER BY {{ "b.started ASC NULLS FIRST, " if timed }}
    {%- for key in order %}{{ ", " if not loop.first }}{{ "k" if keys else "b" }}.{{ key }} ASC{% endfor %}) AS place
FROM (SELECT basket{{ ", min(time) AS started" if timed }} FROM {{ rows }} AS r GROUP BY basket) AS b
{% if keys %}
JOIN {{ keys }} AS k ON k.basket = b.basket
{% endif %}
{% endblock %}

{% block earlier %}
-- Reads the rows. Gives those of the first {{ earlier }} baskets.
SELECT r.*
FROM {{ rows }} AS r
JOIN {{ places }} AS p ON p.basket = r.basket AND p.place <= {{ earlier }}
{% endblock %}

{% block later %}
-- Reads the rows. Gives the later baskets that have two or more items, with one of them, at random, `hidden`.
SELECT basket, 0 AS group_id, item, turn = 1 AS hidden
FROM (
    SELECT basket, item, count(*) OVER (PARTITION BY basket) AS size, row_number() OVER (
        PARTITION BY basket ORDER BY hash(CAST(basket AS VARCHAR) || ' {{ seed }} ' || CAST(item AS VARCHAR)) ASC, item ASC
    ) AS turn
    FROM (
        SELECT DISTINCT p.place AS basket, r.item
        FROM {{ rows }} AS r
        JOIN {{ places }} AS p ON p.basket = r.basket AND p.place > {{ earlier }}
        WHERE r.item IS NOT NULL
    ) AS lines
) AS shuffled
WHERE size > 1
{% endblock %}

{% block visible %}
-- Reads the later baskets. Gives them without their hidden item.
SELECT basket, group_id, item FROM {{ rows }} WHERE NOT hidden
{% endblock %}

{% block trial %}
-- Reads what was offered to the later baskets. Gives, for each way of offering, how often the hidden item was in it.
{% from "analysis/_items.sql" import spelling %}
{% for method, ranks, only in (
    ("rules", filled, "NOT r.filled"), ("rules, filled with bestsellers", filled, "TRUE"), ("bestsellers", baseline, "TRUE")
) %}
{{ "UNION ALL " if not loop.first }}SELECT {{ loop.index }} AS line, '{{ method }}' AS method, CAST({{ baskets }} AS BIGINT) AS baskets,
    CAST(count(DISTINCT r.basket) AS DOUBLE) / {{ baskets }} AS coverage, count(h.basket) AS hits,
    CAST(count(h.basket) AS DOUBLE) / {{ baskets }} AS hit_rate
FROM {{ ranks }} AS r
JOIN (
    SELECT place, FALSE AS filled, spelling FROM {{ offers }}
    UNION ALL
    SELECT place, TRUE AS filled, spelling FROM {{ bestsellers }}
) AS o ON o.place = r.place AND o.filled = r.filled
LEFT JOIN (SELECT basket, {{ spelling("item", fold) }} AS spelling FROM {{ later }} WHERE hidden) AS h
    ON h.basket = r.basket AND h.spelling = o.spelling
WHERE {{ only }}
{% endfor %}
{% endblock %}
