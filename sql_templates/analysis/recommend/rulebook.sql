{# Splits rules into two tables: their distinct antecedents, and the single items that each antecedent offers. #}

{% block usable %}
-- Reads saved rules. Gives those that meet the thresholds and hold no excluded item.
{% from "analysis/_items.sql" import members %}
SELECT *
FROM {{ rules }}
WHERE confidence >= {{ options.min_confidence | double }}
    {% if options.min_lift %}
    AND lift >= {{ options.min_lift | double }}
    {% endif %}
    {% if excluded %}
    AND id NOT IN (
        SELECT m.id
        FROM {{ members(rules) }} AS m
        JOIN {{ excluded }} AS x ON x.name = CAST(m.item AS VARCHAR)
    )
    {% endif %}
{% endblock %}

{% block segments %}
-- Reads saved rules. Gives their segments as groups.
{% set segment %}{% for i in range(1, segments + 1) %}{{ ", " if i > 1 }}segment{{ i }}{% endfor %}{% endset %}
{% if segments %}
SELECT min(id) AS group_id, 1 AS baskets, 1 AS min_count, {{ segment }} FROM {{ rules }} GROUP BY {{ segment }}
{% else %}
SELECT 0 AS group_id, 1 AS baskets, 1 AS min_count
{% endif %}
{% endblock %}

{% block grouped %}
-- Reads saved rules. Gives each the group of its segment, and an id for its antecedent within that group.
SELECT r.*, g.group_id, dense_rank() OVER (ORDER BY array_length(r.antecedent) ASC, r.antecedent ASC, g.group_id ASC)
    AS antecedent_id
FROM {{ rules }} AS r
JOIN {{ groups }} AS g ON g.baskets >= 0
    {% for i in range(1, segments + 1) %}
    AND CAST(g.segment{{ i }} AS VARCHAR) IS NOT DISTINCT FROM CAST(r.segment{{ i }} AS VARCHAR)
    {% endfor %}
{% endblock %}

{% block saved_antecedents %}
-- Reads saved rules. Gives each antecedent once.
SELECT antecedent_id AS id, group_id, array_length(antecedent) AS length, antecedent AS because
    {{- ", antecedent_labels AS because_labels" if labelled }}
FROM {{ rules }}
WHERE id IN (SELECT min(id) FROM {{ rules }} GROUP BY antecedent_id)
{% endblock %}

{% block saved_consequents %}
-- Reads saved rules. Gives a row for each item that an antecedent offers, from the rule with the highest confidence.
SELECT id, group_id, item, label, confidence, n, adjusted_lift
FROM (
    SELECT o.*, row_number() OVER (
        PARTITION BY id, item ORDER BY confidence DESC, n DESC NULLS LAST, label ASC NULLS LAST
    ) AS nth
    FROM (
        SELECT antecedent_id AS id, group_id, confidence, count AS n, {{ "unnest(consequent)" | element }} AS item,
            CASE WHEN array_length(consequent) = 1 THEN adjusted_lift END AS adjusted_lift,
            {% if labelled %}
            CASE WHEN array_length(consequent) = 1
                THEN {{ "list_extract(consequent_labels, 1)" | element }} END AS label
            {% else %}
            CAST(NULL AS VARCHAR) AS label
            {% endif %}
        FROM {{ rules }} AS r
    ) AS o
) AS numbered
WHERE nth = 1
{% endblock %}

{% block pairs %}
-- Reads rules. Gives those from one item to another item that is not a category. With a `top`, gives only that many of
-- each item's rules, by confidence.
SELECT *
FROM (
    SELECT r.*{{ ", rank() OVER (PARTITION BY r.antecedent_id ORDER BY r.n DESC) AS place" if top }}
    FROM {{ rules }} AS r
    JOIN {{ codes }} AS c ON c.code = r.last
    WHERE r.length = 2{{ " AND c.item NOT IN (SELECT ancestor FROM %s)" % ancestors if ancestors }}
) AS pairs
{{ "WHERE place <= %d" % top if top }}
{% endblock %}

{% block mined_antecedents %}
-- Reads antecedents as items. Gives each a number, the shortest first.
SELECT row_number() OVER (ORDER BY length ASC, codes ASC, group_id ASC) AS id,
    id AS itemset_id, group_id, length, codes AS because
    {{- ", labels AS because_labels" if labelled }}
FROM {{ named }}
{% endblock %}

{% block mined_consequents %}
-- Reads rules. Gives each as an offer{{ ", unless it is of a category" if ancestors }}.
SELECT a.id, a.group_id, c.item, CAST(NULL AS VARCHAR) AS label, CAST(r.n AS DOUBLE) / r.a AS confidence, r.n,
    {{ "r.n / r.expected" if adjusted else "CAST(NULL AS DOUBLE)" }} AS adjusted_lift
FROM {{ rules }} AS r
JOIN {{ antecedents }} AS a ON a.itemset_id = r.antecedent_id
JOIN {{ codes }} AS c ON c.code = r.last
{% if ancestors %}
WHERE c.item NOT IN (SELECT ancestor FROM {{ ancestors }})
{% endif %}
{% endblock %}
