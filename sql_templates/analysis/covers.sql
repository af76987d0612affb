{# The baskets behind itemsets, with their money and their customers. #}

{% block codes %}
-- Reads the codes. Gives those that the itemsets hold.
SELECT * FROM {{ codes }} WHERE code IN (SELECT code FROM (SELECT unnest(codes) AS code FROM {{ itemsets }} AS s) AS m)
{% endblock %}

{% block lengths %}
-- Reads itemsets. Gives their lengths.
SELECT DISTINCT length FROM {{ itemsets }} AS s
{% endblock %}

{% block covers %}
-- Reads itemsets and the basket lines. Gives the baskets that hold each, starting from those of its rarest item.
{% for length in lengths %}
{{ "UNION ALL " if not loop.first }}SELECT s.id, l.basket
FROM (
    SELECT id{% for i in range(1, length + 1) %}, list_extract(codes, {{ i }}) AS item{{ i }}{% endfor +%}
    FROM {{ itemsets }} AS s
    WHERE length = {{ length }}
) AS s
JOIN {{ lines }} AS l ON l.code = s.item1
{% for i in range(2, length + 1) %}
{{ "WHERE" if loop.first else "    AND" }} EXISTS (SELECT 1 FROM {{ lines }} AS o WHERE o.basket = l.basket AND o.code = s.item{{ i }})
{% endfor %}
{% endfor %}
{% endblock %}

{% block values %}
-- Reads the baskets that hold each itemset. Gives the value of each of its items' rows in them.
-- Decimals add up to the same in any order, which doubles do not.
SELECT h.id, m.code, coalesce(sum(v.value), 0) AS value
FROM {{ holders }} AS h
JOIN (SELECT id, unnest(codes) AS code FROM {{ itemsets }} AS s) AS m ON m.id = h.id
JOIN (
    SELECT basket, code, sum(CAST(value AS DECIMAL(28, 8))) AS value FROM {{ rows }} AS r GROUP BY basket, code
) AS v ON v.basket = h.basket AND v.code = m.code
GROUP BY h.id, m.code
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

{% block customers %}
-- Reads the baskets that hold each itemset. Gives how many customers they belong to, and how many belong to none.
{% from "baskets/_known.sql" import known %}
SELECT h.id, count(DISTINCT b.customer) AS customers, count(CASE WHEN b.known = 0 THEN 1 END) AS without_customer
FROM {{ holders }} AS h
JOIN (
    SELECT basket, customer, count(customer) OVER (PARTITION BY basket) AS known
    FROM (
        SELECT DISTINCT basket, {{ known("customer") }} AS customer
        FROM {{ rows }} AS r
        WHERE basket IN (SELECT basket FROM {{ holders }} AS h)
    ) AS owners
) AS b ON b.basket = h.basket
GROUP BY h.id
{% endblock %}
