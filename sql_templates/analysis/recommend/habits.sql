{# What a customer bought before. #}

{% block visits %}
-- Reads whose each basket is. Gives it its turn among that customer's: in time, or else in the order of the user's ids.
{% from "analysis/recommend/_order.sql" import by_age %}
SELECT b.basket, b.customer, CAST(row_number() OVER (PARTITION BY b.customer ORDER BY {{ by_age(order, keys, timed) }}) - 1 AS INTEGER) AS turn
FROM {{ owners }} AS b
{% if keys %}
JOIN {{ keys }} AS k ON k.basket = b.basket
{% endif %}
WHERE b.basket IN (SELECT basket FROM {{ rows }} AS r){{ " AND b.started IS NOT NULL" if timed }}
{% endblock %}

{% block purchases %}
-- Reads the coded rows. Gives the turns at which each customer bought each item, as bits. A word has a block of
-- {{ span }} turns, after the {{ recent }} before them, so that one word answers for any visit.
{% import "mining/_words.sql" as words %}
SELECT v.customer, v.block, r.code, bit_or(v.bits) AS bits
FROM {{ rows }} AS r
JOIN (
    SELECT basket, customer, CAST(divide(turn, {{ span }}) + step AS INTEGER) AS block,
        {{ words.bit("turn %% %d + %d - step * %d" % (span, recent, span)) }} AS bits
    FROM (
        SELECT *, 0 AS step FROM {{ visits }}
        UNION ALL SELECT *, 1 AS step FROM {{ visits }} WHERE turn % {{ span }} >= {{ span - recent }}
    ) AS steps
) AS v ON v.basket = r.basket
WHERE r.code IN (SELECT code FROM {{ catalog }} WHERE for_sale = 1)
GROUP BY v.customer, v.block, r.code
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
-- Reads purchases. Gives the items that two baskets in one customer's block share, and such pairs of baskets; then the
-- baskets, their lines, and the sum of the items' squared counts.
SELECT shared, pairs, baskets, lines, squares
FROM (
    SELECT coalesce(sum(shared), 0) AS shared, coalesce(sum(lines), 0) AS lines, coalesce(sum(lines * lines), 0) AS squares
    FROM (
        SELECT sum(n * (n - 1)) AS shared, CAST(sum(n) AS DOUBLE) AS lines
        FROM (SELECT code, CAST(bit_count(bits & {{ own }}) AS INTEGER) AS n FROM {{ purchases }}) AS words
        GROUP BY code
    ) AS items
) AS a
CROSS JOIN (SELECT coalesce(sum(2 * (turn % {{ span }})), 0) AS pairs, count(*) AS baskets FROM {{ visits }}) AS b
{% endblock %}

{% block totals %}
-- Reads purchases. Gives how often each customer bought each item.
SELECT customer, code, CAST(sum(bit_count(bits & {{ own }})) AS BIGINT) AS times FROM {{ purchases }} GROUP BY customer, code
{% endblock %}

{% block pasts %}
-- Reads visits. Gives each its block, its own bit, the bits of the {{ recent }} turns before it, and what a habit is a share of.
{% import "mining/_words.sql" as words %}
{% set first = "turn %% %d" % span %}
SELECT basket, customer, CAST(divide(turn, {{ span }}) AS INTEGER) AS block,
    {{ words.bit("%s + %d" % (first, recent)) }} AS own, {{ words.bit("%s + %d" % (first, recent)) }} - {{ words.bit(first) }} AS recent,
    CAST(least(turn, {{ recent }}) + {{ doubt }} AS DOUBLE) AS baskets, CASE WHEN turn <= {{ few }} THEN 1 ELSE 2 END AS least_times
FROM {{ visits }}
{% endblock %}

{% block untimed %}
SELECT count(*) AS baskets FROM (SELECT basket FROM {{ rows }} AS r GROUP BY basket HAVING count(time) = 0) AS b
{% endblock %}
