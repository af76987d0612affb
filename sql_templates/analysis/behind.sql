{# Adds up the money and counts the customers behind itemsets. A "word" is an integer whose bits stand for baskets, as
   in mining/projection.sql. #}

{% block total %}
-- Reads the rows. Gives the sum of their absolute values, which no other sum of them can exceed.
SELECT coalesce(sum(abs(value)), 0) AS total FROM {{ rows }} AS r
{% endblock %}

{% block lines %}
-- Reads the coded rows. Gives each line's value as an exact amount. A sum of doubles would depend on their order.
SELECT basket, code,
    {% if kind == "whole" %}
    CAST(coalesce(sum(CAST(round(value * 100000000) AS BIGINT)), 0) AS BIGINT) AS amount
    {% else %}
    CAST(coalesce(sum(CAST(value AS DECIMAL(28, 8))), 0) AS DECIMAL(28, 8)) AS amount
    {% endif %}
FROM {{ rows }} AS r
GROUP BY basket, code
{% endblock %}

{% block size %}
-- Reads itemsets and their members. Estimates the work: the number of baskets that hold each pair, summed.
SELECT coalesce(sum(n), 0) AS size
FROM (
    SELECT max(s.n) AS n FROM {{ members }} AS m JOIN {{ itemsets }} AS s ON s.id = m.id GROUP BY m.parent, m.last
) AS pairs
{% endblock %}

{% block slice %}
-- Reads the members of itemsets. Gives one slice of them, chosen by the itemset's first item, to bound the memory.
SELECT * FROM {{ members }} WHERE parent % {{ slices }} = {{ slice }}
{% endblock %}

{% block any_amount %}
-- Reads the pairs' words, which are separate for each amount. Gives them merged over all amounts.
SELECT parent, last, block, bit_or(w0) AS w0 FROM {{ words }} AS w GROUP BY parent, last, block
{% endblock %}

{% block values %}
-- Reads the itemsets' words and their pairs'. Gives the value of each item of each itemset: the sum of each amount
-- times the number of the itemset's baskets in which the item has that amount.
SELECT id, last AS code,
    {{ "CAST(amount AS DECIMAL(19, 0)) * CAST('0.00000001' AS DECIMAL(9, 8))" if kind == "whole" else "amount" }}
        AS value
FROM (
    SELECT m.id, m.last, sum(w.amount * CAST(bit_count(w.w0 & c.w0) AS SMALLINT)) AS amount
    FROM {{ covers }} AS c
    JOIN {{ members }} AS m ON m.id = c.id
    JOIN {{ words }} AS w ON w.parent = m.parent AND w.last = m.last AND w.block = c.block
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

{% block buyers %}
-- Reads the bit that each basket has under each first item, and keeps the baskets that hold some itemset. Gives each
-- customer's baskets as words, for each first item. Customers with just one such basket need not be told apart, so they
-- share the words of the customer -1. Baskets with no customer go to the customer -2.
{% from "mining/_words.sql" import bit_of %}
SELECT parent, block, customer, bit_or(bits) AS bits
FROM (
    SELECT s.parent, s.block, s.bits, o.place,
        CASE
            WHEN o.customer IS NULL THEN -2
            WHEN count(*) OVER (PARTITION BY s.parent, o.customer) = 1 THEN -1
            ELSE o.customer
        END AS customer
    FROM (
        SELECT s.*
        FROM (
            {% for shard in bit_numbers %}
            {{ "UNION ALL " if not loop.first }}SELECT holder, code AS parent, {{ bit_of("slot") }} AS bits,
                divide(slot, {{ WORD }}) * {{ loop.length }} + {{ loop.index0 }} AS block
            FROM {{ shard }}
            {% endfor %}
        ) AS s
        JOIN (SELECT parent, block, bit_or(w0) AS bits FROM {{ covers }} GROUP BY parent, block) AS c
            ON c.parent = s.parent AND c.block = s.block
        WHERE (c.bits & s.bits) <> 0
    ) AS s
    JOIN {{ owners }} AS o ON o.basket = s.holder
) AS owned
GROUP BY parent, block, customer, place
{% endblock %}

{% block customers %}
-- Reads the words of the itemsets and of the customers. Gives each itemset its number of customers, and its number of
-- baskets that have no customer.
SELECT id, CAST(sum(CASE WHEN customer = -1 THEN baskets WHEN customer >= 0 THEN 1 ELSE 0 END) AS BIGINT)
        AS customers,
    CAST(sum(CASE WHEN customer = -2 THEN baskets ELSE 0 END) AS BIGINT) AS without_customer
FROM (
    SELECT c.id, b.customer, sum(bit_count(c.w0 & b.bits)) AS baskets
    FROM {{ covers }} AS c
    JOIN {{ buyers }} AS b ON b.parent = c.parent AND b.block = c.block
    WHERE (c.w0 & b.bits) <> 0
    GROUP BY c.id, b.customer
) AS each_customer
GROUP BY id
{% endblock %}
