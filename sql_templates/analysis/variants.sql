{# What a rule's consequent is to the items of its antecedent. #}

{% block pairs %}
-- Reads rules. Gives each item of each antecedent, with the consequent.
SELECT DISTINCT id, code, last
FROM (
    SELECT r.id AS id, r.last AS last, unnest(p.codes) AS code
    FROM {{ rules }} AS r
    JOIN {{ nodes }} AS p ON p.id = r.antecedent_id
) AS members
WHERE code <> 0
{% endblock %}

{% block codes %}
-- Reads the codes. Gives those that are in a rule.
SELECT * FROM {{ codes }} WHERE code IN (SELECT code FROM {{ pairs }} UNION ALL SELECT last FROM {{ pairs }})
{% endblock %}

{% block rules %}
-- Reads rules. Gives each its `obviousness`: 1 if the consequent shares a mark of its range with an item of the
-- antecedent, -1 if it does not, and 0 if one of them has no name. It is such an item `recoded` if it has its name, or
-- came on sale as that one went off.
WITH pairs AS (SELECT DISTINCT code, last FROM {{ pairs }}),
lives AS (
    SELECT code, CAST(came AS DOUBLE) AS opened, CAST(went AS DOUBLE) AS closed
    FROM {{ lives }}
    WHERE customers >= {{ least }}
),
ties AS (
    SELECT p.code AS code, p.last AS last, -1 AS obviousness, 1 AS is_recoded
    FROM pairs AS p
    JOIN lives AS a ON a.code = p.code
    JOIN lives AS c ON c.code = p.last
    WHERE a.closed - c.opened < {{ handover | double }} * least(a.closed - a.opened, c.closed - c.opened)
        AND c.opened - a.closed < {{ handover | double }} * (a.closed - a.opened + c.closed - c.opened)
    {% if marks %}
    UNION ALL
    SELECT p.code AS code, p.last AS last, 1 AS obviousness,
        CASE WHEN p.code <> p.last THEN a.whole_name ELSE 0 END AS is_recoded
    FROM pairs AS p
    JOIN {{ marks }} AS a ON a.code = p.code
    JOIN {{ marks }} AS c ON c.code = p.last AND c.mark = a.mark
    UNION ALL
    SELECT p.code AS code, p.last AS last, 0 AS obviousness, 0 AS is_recoded
    FROM pairs AS p
    WHERE p.code NOT IN (SELECT code FROM {{ marks }}) OR p.last NOT IN (SELECT code FROM {{ marks }})
    {% endif %}
)
SELECT r.*, {{ "coalesce(k.most_obvious, -1)" if marks else 0 }} AS obviousness,
    coalesce(k.any_recoded, 0) AS recoded
FROM {{ rules }} AS r
LEFT JOIN (
    SELECT p.id AS rule_id, max(t.obviousness) AS most_obvious, max(t.is_recoded) AS any_recoded
    FROM {{ pairs }} AS p
    JOIN ties AS t ON t.code = p.code AND t.last = p.last
    GROUP BY p.id
) AS k ON k.rule_id = r.id
{% endblock %}

{% block habits %}
-- Reads rules. Gives those that do not lead from a product to its own new code.
SELECT * FROM {{ rules }} WHERE recoded = 0
{% endblock %}
