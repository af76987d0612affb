{# The money and the customers behind itemsets. Each first item numbers its own baskets, which are then the bits of words. #}

{% block total %}
-- Reads the rows. Gives the most that any of their values can add up to.
SELECT coalesce(sum(abs(value)), 0) AS total FROM {{ rows }} AS r
{% endblock %}

{% block lines %}
-- Reads the coded rows. Gives {{ "each line's amount, which unlike a double adds up to the same in any order" if amounts else "their baskets and codes, repeats and all" }}.
SELECT basket, code
    {% if amounts == "whole" %}
    , CAST(coalesce(sum(CAST(round(value * 100000000) AS BIGINT)), 0) AS BIGINT) AS amount
    {% elif amounts %}
    , CAST(coalesce(sum(CAST(value AS DECIMAL(28, 8))), 0) AS DECIMAL(28, 8)) AS amount
    {% endif %}
FROM {{ rows }} AS r
{{ "GROUP BY basket, code" if amounts }}
{% endblock %}

{% block members %}
-- Reads itemsets. Gives each of their items as a `pair` with the first. That is paired with itself if it stands alone{{ ", or for its value" if amounts }}.
SELECT id, length, n, parent, last, parent * {{ radix }} + last AS pair
FROM (SELECT id, length, n, list_extract(codes, 1) AS parent, unnest(codes) AS last FROM {{ itemsets }} AS s) AS members
{{ "WHERE last > parent OR length = 1" if not amounts }}
{% endblock %}

{% block size %}
-- Reads the members of itemsets. Gives about how many baskets their pairs have in all.
SELECT coalesce(sum(n), 0) AS size FROM (SELECT max(n) AS n FROM {{ members }} GROUP BY pair) AS pairs
{% endblock %}

{% block slice %}
-- Reads the members of itemsets. Gives those of one slice of the first items.
SELECT * FROM {{ members }} WHERE parent % {{ slices }} = {{ slice }}
{% endblock %}

{% block heads %}
-- Reads the lines. Gives each basket its place in the order of a mask of its commonest items.
{% import "mining/_words.sql" as words %}
SELECT basket, row_number() OVER (ORDER BY head ASC) AS place
FROM (SELECT basket, bit_or(CASE WHEN code > {{ tail }} THEN {{ words.bit("greatest(code - %d, 0)" % (tail + 1)) }} ELSE 0 END) AS head FROM {{ lines }} GROUP BY basket) AS heads
{% endblock %}

{% block slots %}
-- Reads the lines. Gives each first item's baskets a bit each. Like baskets stand together, which keeps the words few.
{% import "mining/_words.sql" as words %}
SELECT basket, parent, CAST(divide(slot, {{ WORD }}) AS INTEGER) AS block, {{ words.bit_of("slot") }} AS bits
FROM (
    SELECT l.basket, l.code AS parent, dense_rank() OVER (PARTITION BY l.code ORDER BY h.place ASC) - 1 AS slot
    FROM (SELECT * FROM {{ lines }} WHERE code IN (SELECT parent FROM {{ members }})) AS l
    JOIN {{ heads }} AS h ON h.basket = l.basket
) AS slots
{% endblock %}

{% block words %}
-- Reads the slots and the lines. Gives each pair's baskets as words{{ ", one for each amount of its last item" if amounts }}.
{% set amount = ", amount" if amounts else "" %}
SELECT pair, block{{ amount }}, bit_or(bits) AS bits
FROM (
    SELECT s.parent * {{ radix }} + l.code AS pair, s.block, s.bits{{ amount }}
    FROM {{ lines }} AS l
    JOIN {{ slots }} AS s ON s.basket = l.basket AND s.parent <= l.code
) AS hits
WHERE pair IN (SELECT pair FROM {{ members }})
GROUP BY pair, block{{ amount }}
{% endblock %}

{% block covers %}
-- Reads the pairs' words. Gives each itemset's.
{% set words = "(SELECT pair, block, bit_or(bits) AS bits FROM %s GROUP BY pair, block)" % words if amounts else words %}
WITH words AS (SELECT * FROM {{ words }} AS w)
SELECT m.id, m.parent, w.block, w.bits
FROM (SELECT * FROM {{ members }} WHERE length = 1 OR (length = 2 AND last > parent)) AS m
JOIN words AS w ON w.pair = m.pair
UNION ALL
SELECT m.id, min(m.parent) AS parent, w.block, bit_and(w.bits) AS bits
FROM (SELECT * FROM {{ members }} WHERE length > 2 AND last > parent) AS m
JOIN words AS w ON w.pair = m.pair
GROUP BY m.id, w.block
HAVING count(*) = min(m.length) - 1 AND bit_and(w.bits) <> 0
{% endblock %}

{% block values %}
-- Reads the itemsets' words and their pairs'. Gives the value of each item of each itemset: a count, weighted by amounts.
SELECT id, last AS code, {{ "CAST(amount AS DECIMAL(19, 0)) * CAST('0.00000001' AS DECIMAL(9, 8))" if amounts == "whole" else "amount" }} AS value
FROM (
    SELECT m.id, m.last, sum(w.amount * CAST(bit_count(w.bits & c.bits) AS SMALLINT)) AS amount
    FROM {{ covers }} AS c
    JOIN {{ members }} AS m ON m.id = c.id
    JOIN {{ words }} AS w ON w.pair = m.pair AND w.block = c.block
    GROUP BY m.id, m.last
) AS sums
{% endblock %}

{% block consequent_values %}
-- Reads rules, and the value of each item of their itemsets. Gives the value of each rule's consequent.
SELECT m.id, m.consequent_id, CAST(sum(v.value) AS DOUBLE) AS value
FROM (
    SELECT r.id, r.consequent_id, unnest(s.codes) AS code
    FROM {{ rules }} AS r
    JOIN {{ itemsets }} AS s ON s.id = r.consequent_id
) AS m
JOIN {{ values }} AS v ON v.id = m.id AND v.code = m.code
GROUP BY m.id, m.consequent_id
{% endblock %}

{% block owners %}
-- Reads baskets with their customers. Gives each the number of every one, in turn, or if it has none a single NULL.
SELECT basket, customer, turn
FROM (
    SELECT p.basket, k.customer, CAST(row_number() OVER (PARTITION BY p.basket ORDER BY k.customer ASC NULLS LAST) AS INTEGER) AS turn
    FROM {{ pairs }} AS p
    LEFT JOIN {{ numbers }} AS k ON k.name = p.customer AND k.group_id = p.group_id
) AS turns
WHERE customer IS NOT NULL OR turn = 1
{% endblock %}

{% block buyers %}
-- Reads the slots that are in some itemset's words.
-- Gives each customer's baskets of each first item as words. Those who have just one need no name, and
-- share the words of the customer -1. Baskets with no customer go to -2.
SELECT parent, block, customer, bit_or(bits) AS bits
FROM (
    SELECT s.parent, s.block, s.bits, o.turn,
        CASE WHEN o.customer IS NULL THEN -2 WHEN count(*) OVER (PARTITION BY s.parent, o.customer) = 1 THEN -1 ELSE o.customer END AS customer
    FROM (
        SELECT s.*
        FROM {{ slots }} AS s
        JOIN (SELECT parent, block, bit_or(bits) AS bits FROM {{ covers }} GROUP BY parent, block) AS c ON c.parent = s.parent AND c.block = s.block
        WHERE (c.bits & s.bits) <> 0
    ) AS s
    JOIN {{ owners }} AS o ON o.basket = s.basket
) AS owned
GROUP BY parent, block, customer, turn
{% endblock %}

{% block customers %}
-- Reads the itemsets' words and the buyers'. Gives how many customers each itemset has, and its baskets that have none.
SELECT id, CAST(sum(CASE WHEN customer = -1 THEN baskets WHEN customer >= 0 THEN 1 ELSE 0 END) AS BIGINT) AS customers,
    CAST(sum(CASE WHEN customer = -2 THEN baskets ELSE 0 END) AS BIGINT) AS without_customer
FROM (
    SELECT c.id, b.customer, sum(bit_count(c.bits & b.bits)) AS baskets
    FROM {{ covers }} AS c
    JOIN {{ buyers }} AS b ON b.parent = c.parent AND b.block = c.block
    WHERE (c.bits & b.bits) <> 0
    GROUP BY c.id, b.customer
) AS each_customer
GROUP BY id
{% endblock %}
