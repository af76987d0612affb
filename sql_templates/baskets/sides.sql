{# Splits the baskets into the two sides of a comparison. #}

{% block pairs %}
-- Reads the rows. Gives each basket with each side that its rows name. A blank is no side.
{% from "baskets/_known.sql" import known %}
SELECT DISTINCT basket, {{ known("side") }} AS side FROM (SELECT DISTINCT basket, side FROM {{ rows }} AS r) AS named
{% endblock %}

{% block values %}
-- Reads baskets with their sides. Gives the first few values of the side, each with its number of baskets.
SELECT CAST(side AS VARCHAR) AS spelling, count(*) AS baskets
FROM {{ pairs }} AS p
WHERE side IS NOT NULL
GROUP BY side
ORDER BY side ASC
LIMIT {{ most }}
{% endblock %}

{% block numbers %}
-- Reads baskets with their sides. Gives each a new number on each side.
SELECT row_number() OVER () AS number, basket, side FROM {{ pairs }} WHERE side IS NOT NULL
{% endblock %}

{% block rows %}
-- Reads the rows. Gives those that have a side, under their new numbers.
SELECT k.number AS basket, r.group_id, r.item{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
JOIN {{ numbers }} AS k ON k.basket = r.basket AND k.side = r.side
{% endblock %}

{% block sides %}
-- Reads baskets with their sides. Gives each the number of its side.
SELECT p.{{ "number" if numbers else "basket" }} AS basket, v.place - 1 AS side
FROM {{ numbers or pairs }} AS p
JOIN (
    SELECT side, row_number() OVER (ORDER BY side ASC) AS place
    FROM (SELECT DISTINCT side FROM {{ pairs }} WHERE side IS NOT NULL) AS two
) AS v ON v.side = p.side
{% endblock %}
