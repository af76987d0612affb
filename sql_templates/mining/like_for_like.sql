{# Comparing like with like. #}

{% block counts %}
-- Reads the counts by cell. Gives them by stratum, which is one item smaller for a basket that holds the consequent.
{% from "baskets/_cells.sql" import strata_differ, stratum_holding, stratum_lacking %}
WITH by_cell AS (
    SELECT id, cell, n FROM {{ by_cell }}
    UNION ALL SELECT -1 AS id, cell, count(*) AS n FROM {{ cells }} GROUP BY cell
)
SELECT id, stratum, CAST(sum(lacking) AS DOUBLE) AS lacking, CAST(sum(holding) AS DOUBLE) AS holding
FROM (
    SELECT id, {{ stratum_lacking("cell") }} AS stratum, n AS lacking,
        CASE WHEN {{ strata_differ("cell") }} THEN 0 ELSE n END AS holding
    FROM by_cell
    UNION ALL
    SELECT id, {{ stratum_holding("cell") }} AS stratum, 0 AS lacking, n AS holding
    FROM by_cell
    WHERE {{ strata_differ("cell") }}
) AS placed
GROUP BY id, stratum
{% endblock %}

{% block expected %}
-- Reads rules, and their itemsets' counts by stratum. Gives each rule the count to expect by chance, and its variance.
{% import "mining/_chance.sql" as chance %}
{% if not counts %}
SELECT r.*, {{ chance.mean("CAST(a AS DOUBLE)", "c", "total") }} AS expected FROM {{ rules }} AS r
{% else %}
{% set base = "given_id" if given else "-1" %}
WITH consequents AS (
    SELECT d.given_id, c.id, c.stratum, c.holding AS k, b.lacking - c.lacking + c.holding AS size
    FROM (SELECT DISTINCT {{ base }} AS given_id, consequent_id FROM {{ rules }}) AS d
    JOIN {{ counts }} AS c ON c.id = d.consequent_id AND c.holding > 0
    LEFT JOIN {{ counts }} AS b ON b.id = d.given_id AND b.stratum = c.stratum
),
scaled AS (SELECT *, {{ chance.scale("least(a, c)") }} AS scale FROM {{ rules }}),
-- Each rule starts from the strata of its rarer side.
met AS (
    SELECT r.id, r.antecedent_id, r.consequent_id, r.scale, x.stratum, x.lacking, y.k, y.size
    FROM scaled AS r
    JOIN {{ counts }} AS x ON x.id = r.antecedent_id
    LEFT JOIN consequents AS y ON y.id = r.consequent_id AND y.stratum = x.stratum{{ " AND y.given_id = r.given_id" if given }}
    WHERE r.a <= r.c
    UNION ALL
    SELECT r.id, r.antecedent_id, r.consequent_id, r.scale, y.stratum, x.lacking, y.k, y.size
    FROM scaled AS r
    JOIN consequents AS y ON y.id = r.consequent_id{{ " AND y.given_id = r.given_id" if given }}
    LEFT JOIN {{ counts }} AS x ON x.id = r.antecedent_id AND x.stratum = y.stratum
    WHERE r.a > r.c
)
SELECT r.*, s.expected, s.variance
FROM {{ rules }} AS r
JOIN (
    SELECT id, antecedent_id, consequent_id, {{ chance.total(chance.mean("a", "k", "size")) }} AS expected,
        {{ chance.total(chance.variance("a", "k", "size")) }} AS variance
    FROM (
        SELECT m.id, m.antecedent_id, m.consequent_id, m.scale, m.k, coalesce(m.size, 1) AS size, m.lacking + coalesce(z.moved, 0) AS a
        FROM met AS m
        LEFT JOIN (SELECT id, stratum, holding - lacking AS moved FROM {{ counts }} WHERE holding <> lacking) AS z
            ON z.id = m.id AND z.stratum = m.stratum
    ) AS terms
    GROUP BY id, antecedent_id, consequent_id
) AS s ON s.id = r.id AND s.antecedent_id = r.antecedent_id AND s.consequent_id = r.consequent_id
{% endif %}
{% endblock %}

{% block promising %}
-- Reads rules with what was expected of them. Gives those that would be significant if no two baskets were alike.
{% import "mining/_chance.sql" as chance %}
SELECT * FROM {{ rules }} WHERE {{ chance.bennett("(n - expected)", "variance") }} <= {{ cutoff | double }}
{% endblock %}

{% block itemsets %}
-- Reads rules. Gives their itemsets.
SELECT id, codes, length, n FROM {{ itemsets }} AS s WHERE id IN (SELECT id FROM {{ rules }})
{% endblock %}

{% block owners %}
-- Reads whose the baskets are. Gives each customer a cell.
SELECT basket, customer AS cell FROM {{ owners }}
{% endblock %}

{% block with_customers %}
-- Reads rules, and each customer's baskets behind them. Gives the rules of which no customer has over half.
-- The design effect is the sum of the customers' squared counts, over the count: how many baskets are worth one
-- independent basket. A basket with no customer is a customer of its own.
SELECT r.*, CAST(coalesce(k.squares - k.known, 0) + r.n AS DOUBLE) / r.n AS design_effect,
    coalesce(k.customers - k.known, 0) + r.n AS buyers
FROM {{ rules }} AS r
LEFT JOIN (
    SELECT id, sum(n) AS known, sum(n * n) AS squares, max(n) AS largest, count(*) AS customers
    FROM {{ by_customer }}
    GROUP BY id
) AS k ON k.id = r.id
WHERE 2 * coalesce(k.largest, 1) <= r.n
{% endblock %}

{% block significant %}
-- Reads rules with what was expected of them. Gives those that are significant.
{% import "mining/_chance.sql" as chance %}
{% set effect = "design_effect" if by_customer is defined and by_customer else none %}
SELECT *
FROM (
    SELECT r.*, CAST({{ chance.bennett("(n - expected)", "variance", effect) }} AS DOUBLE) AS p_value FROM {{ rules }} AS r
) AS tested
WHERE p_value <= {{ cutoff | double }}
{% endblock %}
