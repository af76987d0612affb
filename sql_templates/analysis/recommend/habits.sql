{# What each customer bought before. A customer's baskets are numbered in time, and called visits. #}

{% block visits %}
-- Reads each basket's customer. Numbers each customer's baskets from 0, by time or else by the user's ids.
{% from "analysis/recommend/_order.sql" import by_age %}
SELECT b.basket, b.customer,
    CAST(row_number() OVER (PARTITION BY b.customer ORDER BY {{ by_age(order, keys, timed) }}) - 1 AS INTEGER)
    AS visit_number
FROM {{ owners }} AS b
{% if keys %}
JOIN {{ keys }} AS k ON k.basket = b.basket
{% endif %}
WHERE b.basket IN (SELECT basket FROM {{ rows }} AS r){{ " AND b.started IS NOT NULL" if timed }}
{% endblock %}

{% block purchases %}
-- Reads the coded rows. Gives the visits at which each customer bought each item, as the bits of integers. Each integer
-- holds a block of {{ span }} visits and repeats the {{ recent }} before them, so that the recent past of any visit
-- lies within one integer.
{% import "mining/_words.sql" as words %}
SELECT v.customer, v.block, r.code, bit_or(v.bits) AS bits
FROM {{ rows }} AS r
JOIN (
    SELECT basket, customer, CAST(divide(visit_number, {{ span }}) + step AS INTEGER) AS block,
        {{ words.bit("visit_number %% %d + %d - step * %d" % (span, recent, span)) }} AS bits
    FROM (
        SELECT *, 0 AS step FROM {{ visits }}
        UNION ALL SELECT *, 1 AS step FROM {{ visits }} WHERE visit_number % {{ span }} >= {{ span - recent }}
    ) AS steps
) AS v ON v.basket = r.basket
WHERE r.code IN (SELECT code FROM {{ catalog }} WHERE for_sale = 1)
GROUP BY v.customer, v.block, r.code
{% endblock %}

{% block next_visits %}
-- Reads baskets with their customers. Gives each basket the number that follows its customer's last visit.
SELECT b.basket, b.customer, v.visit_number
FROM {{ baskets }} AS b
JOIN (SELECT customer, max(visit_number) + 1 AS visit_number FROM {{ visits }} GROUP BY customer) AS v
    ON v.customer = b.customer
{% endblock %}

{% block carts %}
-- Reads the customers. Gives the one who owns the cart, in each group. The cart's basket number is the group's.
SELECT group_id AS basket, customer FROM {{ customers }} WHERE CAST(name AS VARCHAR) = {{ name | text }}
{% endblock %}

{% block repeats %}
-- Reads purchases. Gives the sums behind the correlation of one customer's baskets. `pairs` counts the ordered pairs of
-- baskets within one block of a customer, and `shared` counts the items that those pairs have in common. Then come the
-- number of baskets, their lines, and the sum of the items' squared counts.
SELECT shared, pairs, baskets, lines, squares
FROM (
    SELECT coalesce(sum(shared), 0) AS shared, coalesce(sum(lines), 0) AS lines,
        coalesce(sum(lines * lines), 0) AS squares
    FROM (
        SELECT sum(n * (n - 1)) AS shared, CAST(sum(n) AS DOUBLE) AS lines
        FROM (SELECT code, CAST(bit_count(bits & {{ own }}) AS INTEGER) AS n FROM {{ purchases }}) AS words
        GROUP BY code
    ) AS items
) AS a
CROSS JOIN (
    SELECT coalesce(sum(2 * (visit_number % {{ span }})), 0) AS pairs, count(*) AS baskets FROM {{ visits }}
) AS b
{% endblock %}

{% block totals %}
-- Reads purchases. Gives how often each customer bought each item.
SELECT customer, code, CAST(sum(bit_count(bits & {{ own }})) AS BIGINT) AS times
FROM {{ purchases }}
GROUP BY customer, code
{% endblock %}

{% block pasts %}
-- Reads visits. Gives each its block, its own bit, a mask of the {{ recent }} visits before it, the number of baskets
-- that a habit's count is divided by, and the fewest purchases that make a habit.
{% import "mining/_words.sql" as words %}
{% set first = "visit_number %% %d" % span %}
SELECT basket, customer, CAST(divide(visit_number, {{ span }}) AS INTEGER) AS block,
    {{ words.bit("%s + %d" % (first, recent)) }} AS own,
    {{ words.bit("%s + %d" % (first, recent)) }} - {{ words.bit(first) }} AS recent,
    CAST(least(visit_number, {{ recent }}) + {{ pseudo_count }} AS DOUBLE) AS baskets,
    CASE WHEN visit_number <= {{ few }} THEN 1 ELSE 2 END AS least_times
FROM {{ visits }}
{% endblock %}

{% block untimed %}
-- Reads the rows. Gives the number of baskets that have no time.
SELECT count(*) AS baskets FROM (SELECT basket FROM {{ rows }} AS r GROUP BY basket HAVING count(time) = 0) AS b
{% endblock %}
