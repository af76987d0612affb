{# Keeps the rules that pass the tests, and picks the best rule of each itemset. That rule is the itemset's link. #}

{% block needed %}
-- Reads rules. Gives the itemsets whose counts their tests need: their own, their sides, and those less one item.
SELECT id, codes, length, n
FROM {{ itemsets }}
WHERE id IN (
    SELECT id FROM {{ rules }}
    {% for side in ("antecedent_id", "consequent_id") %}
    UNION ALL SELECT {{ side }} FROM {{ rules }}
    {% endfor %}
    {% for whole in ("id", "antecedent_id") if subsets %}
    UNION ALL SELECT s.subset_id FROM {{ rules }} AS r JOIN {{ subsets }} AS s ON s.id = r.{{ whole }}
    {% endfor %}
)
{% endblock %}

{% block lifted %}
-- Reads rules with what was expected of them. Gives those with an adjusted lift of at least {{ least }}.
SELECT * FROM {{ rules }} WHERE n / expected >= {{ least | double }}
{% endblock %}

{% block widely_bought %}
-- Reads rules. Gives those that at least {{ least }} customers are behind.
SELECT * FROM {{ rules }} WHERE buyers >= {{ least }}
{% endblock %}

{% block parts %}
-- Reads rules. Gives, for each item of a longer antecedent, the same rule among the baskets that hold the others.
SELECT r.id, r.n, r.antecedent_id, r.a, rest.subset_id AS given_id, rest.subset_n AS total,
    other.subset_id AS consequent_id, other.subset_n AS c{{ ", r.design_effect" if by_customer }}
FROM {{ rules }} AS r
JOIN {{ subsets }} AS rest ON rest.id = r.antecedent_id
JOIN {{ subsets }} AS other ON other.id = r.id AND other.dropped = rest.dropped
{% endblock %}

{% block productive %}
-- Reads rules, and the items of their antecedents that add significantly. Gives the rules in which all do.
SELECT r.*
FROM {{ rules }} AS r
LEFT JOIN (SELECT id, antecedent_id, count(*) AS items FROM {{ adding }} GROUP BY id, antecedent_id) AS k
    ON k.id = r.id AND k.antecedent_id = r.antecedent_id
WHERE r.length = 2 OR k.items = r.length - 1
{% endblock %}

{% block best %}
-- Reads rules. Gives the best of each itemset, the weightiest first. A pair's two rules have nearly the same extra
-- baskets, so the one that holds more often stands for it. Under `across`, a rule that crosses beats one that does not.
{% set best = "weight" if values else "CASE WHEN length = 2 THEN -CAST(a AS DOUBLE) ELSE weight END" %}
SELECT r.id, r.consequent_id, r.last, r.group_id, r.n, r.adjusted_lift, r.weight, r.crosses
    {% for i in range(1, longest + 1) %}
    , CASE WHEN s.length >= {{ i }} THEN list_extract(s.codes, {{ i }}) END AS code{{ i }}
    {% endfor %}
FROM (
    SELECT r.*, row_number() OVER (PARTITION BY id ORDER BY crosses DESC, {{ best }} DESC, last ASC) AS place
    FROM (
        SELECT r.*, r.n / r.expected AS adjusted_lift, (r.n - r.expected){{ " * v.value / r.n" if values }} AS weight,
            {{ "CASE WHEN k.id IS NULL THEN 0 ELSE 1 END" if crossing else 1 }} AS crosses
        FROM {{ rules }} AS r
        {% if values %}
        JOIN {{ values }} AS v ON v.id = r.id AND v.consequent_id = r.consequent_id
        {% endif %}
        {% if crossing %}
        LEFT JOIN {{ crossing }} AS k ON k.id = r.id AND k.consequent_id = r.consequent_id
        {% endif %}
    ) AS r
) AS r
JOIN {{ itemsets }} AS s ON s.id = r.id
WHERE r.place = 1
ORDER BY r.weight DESC, r.length ASC{% for i in range(1, longest + 1) %}, code{{ i }} ASC{% endfor +%}
{% endblock %}

{% block same_names %}
-- Reads the codes. Where several items of a group share a label or an attribute, gives each but the first with the code
-- of the first.
{% set same = "PARTITION BY c.group_id, " ~ ("a.prefix" if attributes else "trim(l.label)") %}
SELECT code, first_code
FROM (
    SELECT c.code, min(c.code) OVER ({{ same }}) AS first_code, count(*) OVER ({{ same }}) AS codes
    FROM {{ codes }} AS c
    {% if attributes %}
    JOIN {{ attributes }} AS a ON substring(c.item, 1, length(a.prefix)) = a.prefix
    {% else %}
    JOIN {{ labels }} AS l ON l.item = c.item
    {% endif %}
) AS named
WHERE code <> first_code{{ " AND codes = 2" if only_two }}
{% endblock %}

{% block itemsets %}
-- Reads a row for each item of some itemsets. Gives them as itemsets that are yet to be counted.
{% from "mining/_nodes.sql" import no_perfect_extensions %}
SELECT id, codes, length, 0 AS n, {{ no_perfect_extensions("codes") }}
FROM (
    SELECT id, list_sort(array_agg(code), 'ASC') AS codes, count(*) AS length FROM {{ members }} GROUP BY id
) AS gathered
{% endblock %}

{% block counts %}
-- Reads itemsets. Gives their counts.
SELECT id, n FROM {{ itemsets }}
{% endblock %}
