{# Pairs that share fewer baskets than is expected. Each is a rule from its rarer item to its commoner. #}

{% block lines %}
-- Reads the coded rows. Gives each basket that has a cell as a set.
SELECT l.basket, l.code, k.cell
FROM (SELECT DISTINCT basket, code FROM {{ rows }} AS r) AS l
JOIN {{ cells }} AS k ON k.basket = l.basket
{% endblock %}

{% block by_cell %}
-- Reads the lines. Gives each as a count of its item in its cell.
SELECT code AS id, cell, 1 AS n FROM {{ lines }}
{% endblock %}

{% block rates %}
-- Reads the items' counts by stratum. Gives, for each as a consequent, the share of the stratum that holds it.
SELECT c.id AS code, c.stratum, c.holding / (b.lacking - c.lacking + c.holding) AS rate
FROM {{ counts }} AS c
JOIN {{ counts }} AS b ON b.id = -1 AND b.stratum = c.stratum
WHERE c.holding > 0 AND c.id > 0
{% endblock %}

{% block short %}
-- Gives the pairs that fall well short. Each basket of the antecedent is expected to hold the consequent at its stratum's
-- rate. The first sum takes them all to lack it, and the second mends that for those that hold it.
{% set radix = codes.rows + 1 %}
SELECT pair + {{ radix }} AS id, antecedent_id, consequent_id, n
FROM (
    SELECT pair, divide(pair, {{ radix }}) AS antecedent_id, pair % {{ radix }} AS consequent_id, sum(n) AS n
    FROM (
        SELECT CAST(a.id AS BIGINT) * {{ radix }} + c.code AS pair, a.lacking * c.rate AS expected, 0 AS n
        FROM {{ counts }} AS a
        JOIN {{ rates }} AS c ON c.stratum = a.stratum AND c.code > a.id
        WHERE a.lacking > 0 AND a.id > 0
        UNION ALL
        SELECT CAST(a.code AS BIGINT) * {{ radix }} + c.code AS pair, c.moved AS expected, 1 AS n
        FROM {{ lines }} AS a
        JOIN (
            SELECT l.basket, l.code, coalesce(holding.rate, 0) - coalesce(lacking.rate, 0) AS moved
            FROM {{ lines }} AS l
            LEFT JOIN {{ rates }} AS holding ON holding.code = l.code AND holding.stratum = divide(l.cell, 2) - l.cell % 2
            LEFT JOIN {{ rates }} AS lacking ON lacking.code = l.code AND lacking.stratum = divide(l.cell, 2)
        ) AS c ON c.basket = a.basket AND c.code > a.code
    ) AS terms
    GROUP BY pair
    HAVING sum(expected) - sum(n) >= greatest({{ least | double }}, {{ share | double }} * sum(expected))
) AS s
WHERE TRUE
    {% if ancestors %}
    AND NOT EXISTS (SELECT 1 FROM {{ ancestors }} AS k WHERE k.low = s.antecedent_id AND k.high = s.consequent_id)
    {% endif %}
    {% if wanted %}
    {% set named = "(SELECT c.code FROM %s AS c JOIN %s AS w ON w.item = c.item)" % (codes, wanted.items) %}
    AND (antecedent_id IN {{ named }} OR consequent_id IN {{ named }})
    {% endif %}
{% endblock %}

{% block of_pairs %}
-- Reads rows about items. Gives those about the pairs' items, and about the empty itemset.
SELECT *
FROM {{ rows }}
WHERE {{ column }} IN (SELECT antecedent_id FROM {{ pairs }} UNION SELECT consequent_id FROM {{ pairs }} UNION SELECT -1)
{% endblock %}

{% block met %}
-- Reads pairs. Gives each basket that holds one, as a count in its cell.
SELECT p.id, a.cell, 1 AS n
FROM {{ pairs }} AS p
JOIN {{ lines }} AS a ON a.code = p.antecedent_id
JOIN {{ lines }} AS c ON c.code = p.consequent_id AND c.basket = a.basket
{% endblock %}

{% block rules %}
-- Reads pairs. Gives each with its items' counts, and the customers who bought both.
WITH bought AS (SELECT code, divide(cell, 256) % {{ parts }} AS customer, count(*) AS n FROM {{ lines }} GROUP BY 1, 2),
sold AS (SELECT code, sum(n) AS n FROM bought GROUP BY code)
SELECT p.id, p.antecedent_id, p.consequent_id, CAST(p.n AS BIGINT) AS n, a.n AS a, c.n AS c, k.customers
FROM {{ pairs }} AS p
JOIN sold AS a ON a.code = p.antecedent_id
JOIN sold AS c ON c.code = p.consequent_id
JOIN (
    SELECT p.id, count(*) AS customers
    FROM {{ pairs }} AS p
    JOIN bought AS a ON a.code = p.antecedent_id
    JOIN bought AS c ON c.code = p.consequent_id AND c.customer = a.customer
    GROUP BY p.id
) AS k ON k.id = p.id
{% endblock %}

{% block significant %}
-- Reads rules with what was expected of them. Gives those that fall short significantly, by the tighter of two bounds.
{% import "mining/_chance.sql" as chance %}
SELECT *
FROM (
    SELECT r.*, CAST(least({{ chance.bennett("(expected - n)", "variance") }}, {{ chance.chernoff_below("n", "expected") }}) AS DOUBLE) AS p_value
    FROM {{ rules }} AS r
) AS tested
WHERE p_value <= {{ cutoff | double }}
{% endblock %}

{% block rows %}
-- Reads the pairs that fall short. Gives the columns of the substitutes table.
SELECT a.group_id, a.item, c.item AS substitute, p.customers, p.n AS count, p.expected, p.n / p.expected AS adjusted_lift, p.p_value,
    p.expected - p.n AS shortfall
    {% if labels %}
    , coalesce(x.label, CAST(a.item AS VARCHAR)) AS item_label, coalesce(y.label, CAST(c.item AS VARCHAR)) AS substitute_label
    {% endif %}
FROM {{ pairs }} AS p
JOIN {{ codes }} AS a ON a.code = p.antecedent_id
JOIN {{ codes }} AS c ON c.code = p.consequent_id
{% if labels %}
LEFT JOIN {{ labels }} AS x ON x.item = a.item
LEFT JOIN {{ labels }} AS y ON y.item = c.item
{% endif %}
{% endblock %}
