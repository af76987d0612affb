{# Sorts the baskets into strata: sets of baskets that are alike, and so can be compared. #}

{% block sizes %}
-- Reads the rows. Gives each basket's number of items.
SELECT basket, min(group_id) AS group_id, count(item) AS size
FROM (SELECT DISTINCT basket, group_id, item FROM {{ rows }} AS r) AS lines
GROUP BY basket
{% endblock %}

{% block spread %}
-- Reads the sizes. Gives their variance and their mean inside each group, summed over the baskets.
SELECT coalesce(sum(squares - lines * lines / baskets), 0) AS variance, coalesce(sum(lines), 0) AS mean
FROM (
    SELECT count(*) AS baskets, CAST(sum(size) AS DOUBLE) AS lines, sum(CAST(size AS DOUBLE) * size) AS squares
    FROM {{ sizes }}
    GROUP BY group_id
) AS moments
{% endblock %}

{% block squares %}
-- Reads the rows. Gives the sum of the items' squared supports inside each group, summed over the baskets.
SELECT sum(CAST(i.n AS DOUBLE) * i.n / g.baskets) AS squares
FROM (
    SELECT group_id, count(DISTINCT basket) AS n FROM {{ rows }} AS r WHERE item IS NOT NULL GROUP BY group_id, item
) AS i
JOIN {{ groups }} AS g ON g.group_id = i.group_id
{% endblock %}

{% block classes %}
-- Reads the rows. Gives each basket a class. Baskets share one if they agree in their group and `within` columns.
SELECT basket, min(class) AS class, count(*) AS classes
FROM (
    SELECT basket, dense_rank() OVER (
        ORDER BY group_id ASC{% for i in range(1, within + 1) %}, within{{ i }} ASC NULLS LAST{% endfor +%}
    ) AS class
    FROM (
        SELECT DISTINCT basket, group_id{% for i in range(1, within + 1) %}, within{{ i }}{% endfor +%}
        FROM {{ rows }} AS r
    ) AS distinct_rows
) AS numbered
GROUP BY basket
{% endblock %}

{% block mixed %}
-- Reads the baskets' classes. Gives the number of baskets whose rows disagree.
SELECT count(*) AS baskets FROM {{ classes }} WHERE classes > 1
{% endblock %}

{% block baskets %}
-- Reads the rows. Gives each basket once.
SELECT basket, min(group_id) AS group_id FROM {{ rows }} AS r GROUP BY basket
{% endblock %}

{% block cells %}
-- Reads the baskets, and what they must be alike in. Gives each basket its cell, as described in _cells.sql. No two
-- groups share a cell.
{% from "baskets/_cells.sql" import cell %}
{% set class = "c.class" if classes else "b.group_id" %}
{% set class = "CAST(" ~ class ~ " AS BIGINT) * " ~ period_numbers ~ " + p.period" if periods else class %}
SELECT b.basket,
    {{ cell(class, "s." ~ split.column if split else 0, split.parts if split else 1, sized and "b.size") }} AS cell
FROM {{ baskets }} AS b
{% if classes %}
JOIN {{ classes }} AS c ON c.basket = b.basket
{% endif %}
{% if periods %}
JOIN {{ periods.baskets }} AS p ON p.basket = b.basket
{% endif %}
{% if split %}
JOIN {{ split.baskets }} AS s ON s.basket = b.basket
{% endif %}
{% endblock %}
