{# Counts saved rules on other data. #}

{% block figures %}
-- Reads saved rules, and the counts of their sides and of their whole itemsets. Gives the rules with their new figures.
-- A figure is NULL if it would divide by zero.
SELECT r.*, k.total, k.n AS new_count, k.a AS new_antecedent_count, k.c AS new_consequent_count
    {% for figure, counted in {"support": "total", "confidence": "a", "lift": "a * c", "leverage": "total"}.items() %}
    , CASE WHEN {{ counted }} > 0 THEN {{ measures[figure] }} END AS new_{{ figure }}
    {% endfor %}
FROM {{ rules }} AS r
JOIN (
    SELECT m.id, coalesce(min(g.baskets), 0) AS total
        {% for name in ("a", "c", "n") %}
        , coalesce(max(CASE WHEN p.part = {{ loop.index }} THEN s.n END), 0) AS {{ name }}
        {% endfor %}
    FROM (SELECT DISTINCT id, group_id FROM {{ members }}) AS m
    LEFT JOIN {{ groups }} AS g ON g.group_id = m.group_id
    LEFT JOIN {{ parts }} AS p ON p.id = m.id
    LEFT JOIN {{ counts }} AS s ON s.codes = p.codes
    GROUP BY m.id
) AS k ON k.id = r.id
{% endblock %}

{% block groups %}
-- Reads scored rules. Gives their segments, each with its baskets in the new data.
SELECT min(id) AS group_id, min(total) AS baskets{% for i in range(1, segments + 1) %}, segment{{ i }}{% endfor +%}
FROM {{ rows }}
{% if segments %}
GROUP BY {% for i in range(1, segments + 1) %}{{ ", " if i > 1 }}segment{{ i }}{% endfor +%}
{% endif %}
{% endblock %}

{% block rows %}
-- Reads scored rules. Gives their columns, and how much each one's leverage changed.
SELECT g.group_id{% for column in columns %}, r.{{ column }}{% endfor %}
    {{- ", r.antecedent_labels, r.consequent_labels" if saved.labelled }},
    abs(coalesce(r.new_leverage, 0) - coalesce(r.leverage, 0)) AS change
FROM {{ rows }} AS r
JOIN {{ groups }} AS g ON g.baskets = r.total
    {% for i in range(1, segments + 1) %}
    AND g.segment{{ i }} IS NOT DISTINCT FROM r.segment{{ i }}
    {% endfor %}
{% endblock %}

{% block lacking %}
-- Reads the rules' segments. Gives how many have no basket in the new data.
SELECT count(*) AS lacking FROM {{ groups }} WHERE baskets = 0
{% endblock %}
