{# What a customer bought before. #}

{% block visits %}
-- Reads whose each basket is. Gives it its turn among that customer's: in time, or else in the order of the user's ids.
{% from "analysis/recommend/_order.sql" import by_age %}
SELECT b.basket, b.customer, CAST(row_number() OVER (PARTITION BY b.customer ORDER BY {{ by_age(order, keys, timed) }}) AS INTEGER) AS turn
FROM {{ owners }} AS b
{% if keys %}
JOIN {{ keys }} AS k ON k.basket = b.basket
{% endif %}
WHERE b.basket IN (SELECT basket FROM {{ rows }} AS r){{ " AND b.started IS NOT NULL" if timed }}
{% endblock %}

{% block purchases %}
-- Reads the coded rows. Gives what each customer bought at each turn.
SELECT DISTINCT v.customer, v.turn, r.code
FROM {{ rows }} AS r
JOIN {{ visits }} AS v ON v.basket = r.basket
WHERE r.code IN (SELECT code FROM {{ catalog }} WHERE for_sale = 1)
{% endblock %}

{% block next_visits %}
-- Reads baskets with their customers. Gives each the turn after that customer's last.
SELECT b.basket, b.customer, v.turn
FROM {{ baskets }} AS b
JOIN (SELECT customer, max(turn) + 1 AS turn FROM {{ visits }} GROUP BY customer) AS v ON v.customer = b.customer
{% endblock %}

{% block carts %}
-- Reads the customers. Gives the one named as the owner of the cart, which has its group's number.
SELECT group_id AS basket, customer FROM {{ customers }} WHERE CAST(name AS VARCHAR) = {{ name | text }}
{% endblock %}

{% block repeats %}
-- Reads purchases. Gives the items that two baskets of one customer share, and such pairs of baskets; then the baskets,
-- their lines, and the sum of the items' squared counts.
SELECT *
FROM (SELECT coalesce(sum(n * (n - 1)), 0) AS shared FROM (SELECT count(*) AS n FROM {{ purchases }} GROUP BY customer, code) AS k) AS a
CROSS JOIN (SELECT coalesce(sum(2 * (turn - 1)), 0) AS pairs, count(*) AS baskets FROM {{ visits }}) AS b
CROSS JOIN (SELECT coalesce(sum(n), 0) AS lines, coalesce(sum(n * n), 0) AS squares FROM (SELECT count(*) AS n FROM {{ purchases }} GROUP BY code) AS k) AS c
{% endblock %}

{% block habits %}
-- Reads purchases. Gives each visit the items of that customer's {{ recent }} baskets before, and the share of those with each.
-- They meet by blocks of {{ recent }} turns, so that a long history costs no more than its length.
WITH lasting AS (
    SELECT customer, turn, code,
        CASE WHEN count(*) OVER (PARTITION BY customer, code) > 1 THEN turn + {{ recent }} ELSE {{ few + 1 }} END AS last_turn
    FROM {{ purchases }}
)
SELECT v.basket, p.code, count(*) AS times, CAST(count(*) AS DOUBLE) / (least(min(v.turn) - 1, {{ recent }}) + {{ doubt }}) AS share
FROM (
    SELECT l.*, divide(turn, {{ recent }}) + step AS block
    FROM lasting AS l
    CROSS JOIN range(2) AS steps(step)
    WHERE last_turn > turn AND (divide(turn, {{ recent }}) + step) * {{ recent }} <= last_turn
) AS p
JOIN {{ visits }} AS v ON v.customer = p.customer AND divide(v.turn, {{ recent }}) = p.block
WHERE v.turn > p.turn AND v.turn <= p.last_turn
GROUP BY v.basket, p.code
HAVING count(*) > 1 OR min(v.turn) <= {{ few + 1 }}
{% endblock %}

{% block untimed %}
SELECT count(*) AS baskets FROM (SELECT basket FROM {{ rows }} AS r GROUP BY basket HAVING count(time) = 0) AS b
{% endblock %}
