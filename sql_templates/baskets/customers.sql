{# Works out which customer each basket belongs to. #}

{% block pairs %}
-- Reads the rows. Gives each basket with each customer that its rows name.
SELECT basket, customer, min(group_id) AS group_id{{ ", min(time) AS started" if timed }}
FROM {{ rows }} AS r
GROUP BY basket, customer
{% endblock %}

{% block numbers %}
-- Reads baskets with their customers. Gives each customer of each group a number, from 0.
{% from "baskets/_known.sql" import known %}
SELECT row_number() OVER (ORDER BY group_id ASC, name ASC) - 1 AS customer, group_id, name
FROM (SELECT DISTINCT group_id, customer AS name FROM {{ pairs }}) AS named
WHERE {{ known("name") }} IS NOT NULL
{% endblock %}

{% block owners %}
-- Reads baskets with their customers. Gives each basket the number of its first customer, if it has any.
SELECT p.basket, min(k.customer) AS customer{{ ", min(p.started) AS started" if timed }}
FROM {{ pairs }} AS p
JOIN {{ numbers }} AS k ON k.name = p.customer AND k.group_id = p.group_id
GROUP BY p.basket
{% endblock %}

{% block every_owner %}
-- Reads baskets with their customers. Gives a row for each customer of each basket, or one with NULL if it has none.
SELECT basket, customer, place
FROM (
    SELECT p.basket, k.customer,
        CAST(row_number() OVER (PARTITION BY p.basket ORDER BY k.customer ASC NULLS LAST) AS INTEGER) AS place
    FROM {{ pairs }} AS p
    LEFT JOIN {{ numbers }} AS k ON k.name = p.customer AND k.group_id = p.group_id
) AS places
WHERE customer IS NOT NULL OR place = 1
{% endblock %}

{% block crowds %}
-- Reads the groups. Gives each its number of customers. A basket with no customer is a customer of its own.
SELECT g.group_id, g.baskets, g.baskets - coalesce(k.repeats, 0) AS customers
FROM {{ groups }} AS g
LEFT JOIN (
    SELECT n.group_id, count(*) - count(DISTINCT o.customer) AS repeats
    FROM {{ customers.owners }} AS o
    JOIN {{ customers.numbers }} AS n ON n.customer = o.customer
    GROUP BY n.group_id
) AS k ON k.group_id = g.group_id
{% endblock %}

{% block few %}
-- Reads the groups. Gives the number of those that have enough baskets for {{ least }} customers, but fewer customers.
SELECT count(*) AS few FROM {{ groups }} AS g WHERE customers < {{ least }} AND baskets >= {{ least }}
{% endblock %}

{% block heavy %}
-- Reads each basket's customer. Gives the customers who have far more baskets than the rest.
WITH placed AS (
    SELECT customer, count(*) AS baskets, row_number() OVER (ORDER BY count(*) DESC) AS place
    FROM {{ customers.owners }}
    GROUP BY customer
)
SELECT p.customer
FROM placed AS p
JOIN {{ customers.numbers }} AS k ON k.customer = p.customer
JOIN {{ groups }} AS g ON g.group_id = k.group_id
CROSS JOIN (SELECT coalesce(max(baskets), 1) AS baskets FROM placed WHERE place = {{ usual_place }}) AS usual
WHERE p.baskets > {{ times }} * usual.baskets AND p.baskets > {{ share | double }} * g.baskets
    AND p.baskets > {{ least }} AND g.customers >= {{ least_customers }}
{% endblock %}

{% block baskets_of %}
-- Reads each basket's customer. Gives the baskets of the given customers.
SELECT basket FROM {{ owners }} WHERE customer IN (SELECT customer FROM {{ customers }})
{% endblock %}
