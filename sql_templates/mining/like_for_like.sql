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

{% block one_stratum %}
-- Reads rules. Gives each the count to expect by chance among all baskets.
{% import "mining/_chance.sql" as chance %}
SELECT r.*, {{ chance.mean("CAST(a AS DOUBLE)", "c", "total") }} AS expected FROM {{ rules }} AS r
{% endblock %}

{% block numbered %}
-- Reads rules. Gives each a number to be summed by, and the scale of its sums.
{% import "mining/_chance.sql" as chance %}
SELECT r.*, CAST(row_number() OVER () AS INTEGER) AS rule_id, {{ chance.scale("2 * least(a, c)") }} AS scale
FROM {{ rules }} AS r
{% endblock %}

{% block consequents %}
-- Reads rules. Gives each consequent's strata, with their `size`, and the share of their baskets that hold it.
{% import "mining/_chance.sql" as chance %}
SELECT given_id, id, stratum, size, k / size AS rate, {{ chance.spread("k", "size") }} AS spread
FROM (
    SELECT d.given_id, c.id, c.stratum, c.holding AS k, greatest(b.lacking - c.lacking + c.holding, 1) AS size
    FROM (SELECT DISTINCT {{ "given_id" if given else -1 }} AS given_id, consequent_id FROM {{ rules }}) AS d
    JOIN {{ counts }} AS c ON c.id = d.consequent_id AND c.holding > 0
    LEFT JOIN {{ counts }} AS b ON b.id = d.given_id AND b.stratum = c.stratum
) AS sized
{% endblock %}

{% block expected %}
-- Reads rules, and their itemsets' counts by stratum. Gives each rule the count to expect by chance, and its variance.
-- The first two sums take every basket of the antecedent to lack the consequent, and start from the strata of the
-- rule's rarer side. The third corrects that in the few strata where baskets that hold both have moved in or out.
{% import "mining/_chance.sql" as chance %}
{% set same_given = " AND y.given_id = r.given_id" if given else "" %}
{% macro mean(a) %}CAST({{ a }} * y.rate * r.scale AS BIGINT){% endmacro %}
{% macro variance(a) %}CAST({{ a }} * (y.size - {{ a }}) * y.spread * r.scale AS BIGINT){% endmacro %}
{% set before, after = "least(coalesce(x.lacking, 0), y.size)", "(coalesce(x.lacking, 0) + z.holding - z.lacking)" %}
SELECT r.*, CAST(s.mean AS DOUBLE) / r.scale AS expected, CAST(s.variance AS DOUBLE) / r.scale AS variance
FROM {{ rules }} AS r
JOIN (
    SELECT rule_id, sum(CAST(mean AS BIGINT)) AS mean, sum(CAST(variance AS BIGINT)) AS variance
    FROM (
        SELECT r.rule_id, {{ mean(before) }} AS mean, {{ variance(before) }} AS variance
        FROM {{ rules }} AS r
        JOIN {{ counts }} AS x ON x.id = r.antecedent_id AND x.lacking > 0
        LEFT JOIN {{ consequents }} AS y ON y.id = r.consequent_id AND y.stratum = x.stratum{{ same_given }}
        WHERE r.a <= r.c
        UNION ALL
        SELECT r.rule_id, {{ mean(before) }} AS mean, {{ variance(before) }} AS variance
        FROM {{ rules }} AS r
        JOIN {{ consequents }} AS y ON y.id = r.consequent_id{{ same_given }}
        LEFT JOIN {{ counts }} AS x ON x.id = r.antecedent_id AND x.stratum = y.stratum
        WHERE r.a > r.c
        UNION ALL
        SELECT r.rule_id, {{ mean(after) }} - {{ mean(before) }} AS mean,
            {{ variance(after) }} - {{ variance(before) }} AS variance
        FROM {{ rules }} AS r
        JOIN {{ counts }} AS z ON z.id = r.id AND z.holding <> z.lacking
        LEFT JOIN {{ consequents }} AS y ON y.id = r.consequent_id AND y.stratum = z.stratum{{ same_given }}
        LEFT JOIN {{ counts }} AS x ON x.id = r.antecedent_id AND x.stratum = z.stratum
    ) AS terms
    GROUP BY rule_id
) AS s ON s.rule_id = r.rule_id
{% endblock %}

{% block promising %}
-- Reads rules with what was expected of them. Gives those that would be significant if no two baskets were alike.
{% import "mining/_chance.sql" as chance %}
SELECT * FROM {{ rules }} WHERE {{ chance.bennett("(n - expected)", "variance") }} <= {{ cutoff | double }}
{% endblock %}

{% block itemsets %}
-- Reads rules. Gives their itemsets{{ ", and those of their sides" if sides }}.
SELECT id, codes, length, n
FROM {{ itemsets }} AS s
WHERE id IN (
    SELECT id FROM {{ rules }}
    {% for side in ("antecedent_id", "consequent_id") if sides %}
    UNION ALL SELECT {{ side }} FROM {{ rules }}
    {% endfor %}
)
{% endblock %}

{% block bare %}
-- Reads rules. Gives them without the figures of an earlier test.
SELECT id, antecedent_id, consequent_id, n, a, c, total FROM {{ rules }}
{% endblock %}

{% block among %}
-- Reads rules. Gives those that were picked.
SELECT r.* FROM {{ rules }} AS r JOIN {{ picked }} AS p ON p.id = r.id AND p.consequent_id = r.consequent_id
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
    SELECT r.*, CAST({{ chance.bennett("(n - expected)", "variance", effect) }} AS DOUBLE) AS p_value
    FROM {{ rules }} AS r
) AS tested
WHERE p_value <= {{ cutoff | double }}
{% endblock %}
