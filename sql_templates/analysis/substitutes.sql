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
-- Reads the items' counts by stratum. Gives them with the share of the stratum that holds the item as a consequent.
-- That is a whole number of 1 / {{ scale }}ths, so that it adds up the same in any order.
SELECT c.id AS code, c.stratum, CAST(c.lacking AS INTEGER) AS lacking,
    CAST(round(c.holding / greatest(coalesce(b.lacking, 0) - c.lacking + c.holding, 1) * {{ scale }}) AS BIGINT) AS rate
FROM {{ counts }} AS c
LEFT JOIN (SELECT stratum, lacking FROM {{ counts }} WHERE id = -1) AS b ON b.stratum = c.stratum
WHERE c.id > 0
{% endblock %}

{% block short %}
-- Gives the pairs that fall short significantly. Each basket of the antecedent is expected to hold the consequent at its
-- stratum's rate. The first sum takes them all to lack it, and the second mends that for those that hold it.
{% import "mining/_chance.sql" as chance %}
SELECT *
FROM (
    SELECT divide(pair, {{ radix }}) AS antecedent, pair % {{ radix }} AS consequent, n, expected,
        CASE WHEN expected > n THEN {{ chance.chernoff_below("n", "expected") }} ELSE 1 END AS p_value
    FROM (
        SELECT pair, CAST(sum(n) AS BIGINT) AS n, CAST(sum(expected) AS DOUBLE) / {{ scale }} AS expected
        FROM (
            SELECT a.code * {{ radix }} + c.code AS pair, a.lacking * c.rate AS expected, 0 AS n
            FROM {{ rates }} AS a
            JOIN {{ rates }} AS c ON c.stratum = a.stratum AND c.code > a.code
            WHERE a.lacking > 0 AND c.rate > 0
            UNION ALL
            SELECT a.code * {{ radix }} + c.code AS pair, c.moved AS expected, 1 AS n
            FROM {{ lines }} AS a
            JOIN {{ moved }} AS c ON c.basket = a.basket AND c.code > a.code
        ) AS terms
        GROUP BY pair
    ) AS sums
) AS s
WHERE p_value <= {{ cutoff | double }} AND n * {{ least | double }} <= expected
    {% if ancestors %}
    AND NOT EXISTS (SELECT 1 FROM {{ ancestors }} AS k WHERE k.low = s.antecedent AND k.high = s.consequent)
    {% endif %}
{% endblock %}

{% block containing %}
-- Reads pairs. Gives those that have every required item, and one of each family.
SELECT p.*
FROM {{ pairs }} AS p
JOIN (
    SELECT m.antecedent, m.consequent
    FROM (
        SELECT antecedent, consequent, antecedent AS code FROM {{ pairs }}
        UNION ALL SELECT antecedent, consequent, consequent AS code FROM {{ pairs }}
    ) AS m
    JOIN {{ codes }} AS c ON c.code = m.code
    JOIN {{ wanted.items }} AS w ON w.item = c.item
    GROUP BY m.antecedent, m.consequent
    HAVING sum(w.required) = {{ wanted.required }} AND count(DISTINCT w.family) = {{ wanted.families }}
) AS k ON k.antecedent = p.antecedent AND k.consequent = p.consequent
{% endblock %}

{% block moved %}
-- Reads the lines. Gives each with what its item's rate gains where the basket is taken to hold it.
SELECT basket, code, 0 AS moved FROM {{ lines }} WHERE cell % 2 = 0
UNION ALL
SELECT l.basket, l.code, holding.rate - lacking.rate AS moved
FROM (SELECT basket, code, divide(cell, 2) AS stratum FROM {{ lines }} WHERE cell % 2 <> 0) AS l
JOIN {{ rates }} AS holding ON holding.code = l.code AND holding.stratum = l.stratum - 1
JOIN {{ rates }} AS lacking ON lacking.code = l.code AND lacking.stratum = l.stratum
{% endblock %}

{% block buyers %}
-- Reads the lines. Gives the customers of the pairs' items, as bits.
{% import "mining/_words.sql" as words %}
SELECT code, divide(customer, {{ WORD }}) AS block, bit_or({{ words.bit_of("customer") }}) AS w0
FROM (
    SELECT code, divide(cell, 256) % {{ parts }} AS customer
    FROM {{ lines }}
    WHERE code IN (SELECT antecedent FROM {{ pairs }} UNION SELECT consequent FROM {{ pairs }})
) AS bought
GROUP BY 1, 2
{% endblock %}

{% block of_antecedents %}
-- Reads pairs. Gives each the customers of its antecedent.
SELECT p.antecedent, p.consequent, b.block, b.w0 FROM {{ pairs }} AS p JOIN {{ buyers }} AS b ON b.code = p.antecedent
{% endblock %}

{% block rows %}
-- Reads the pairs that fall short. Gives the columns of the substitutes table.
SELECT a.group_id, a.item, c.item AS substitute, k.customers, p.n AS count, p.expected, p.n / p.expected AS adjusted_lift, p.p_value,
    p.expected - p.n AS shortfall
    {% if labels %}
    , coalesce(x.label, CAST(a.item AS VARCHAR)) AS item_label, coalesce(y.label, CAST(c.item AS VARCHAR)) AS substitute_label
    {% endif %}
FROM {{ pairs }} AS p
JOIN (
    SELECT a.antecedent, a.consequent, CAST(sum(bit_count(a.w0 & c.w0)) AS BIGINT) AS customers
    FROM {{ of_antecedents }} AS a
    JOIN {{ buyers }} AS c ON c.code = a.consequent AND c.block = a.block
    GROUP BY a.antecedent, a.consequent
) AS k ON k.antecedent = p.antecedent AND k.consequent = p.consequent
JOIN {{ codes }} AS a ON a.code = p.antecedent
JOIN {{ codes }} AS c ON c.code = p.consequent
{% if labels %}
LEFT JOIN {{ labels }} AS x ON x.item = a.item
LEFT JOIN {{ labels }} AS y ON y.item = c.item
{% endif %}
{% endblock %}
