{# Keeping each group's share of a level within a budget. #}

{% block thresholds %}
-- Reads the groups. Gives their own thresholds.
SELECT group_id, min_count FROM {{ groups }}
{% endblock %}

{% block item_costs %}
-- Reads the items' row counts. Gives a cost of 1 to each item that may be frequent.
SELECT c.group_id, c.n, 1 AS cost
FROM {{ counts }} AS c
JOIN {{ groups }} AS g ON g.group_id = c.group_id
WHERE c.n >= g.min_count
{% endblock %}

{% block costs %}
-- Reads a level. Gives what each itemset costs: 1 to keep it, or to extend it, a candidate for each commoner sibling.
SELECT c.group_id, l.n,
    {{ "row_number() OVER (PARTITION BY l.parent ORDER BY l.n DESC) - 1" if candidates else 1 }} AS cost
FROM {{ level }} AS l
JOIN {{ codes }} AS c ON c.code = l.last
{% endblock %}

{% block edges %}
-- Reads costs. Spends them from the commonest row down, and gives the count at which each group passes {{ most }}.
SELECT group_id, n, spent - cost AS spent_above, spent, rarest
FROM (
    SELECT group_id, n, cost, sum(cost) OVER (PARTITION BY group_id ORDER BY n DESC) AS spent,
        min(n) OVER (PARTITION BY group_id) AS rarest
    FROM (SELECT group_id, n, sum(cost) AS cost FROM {{ costs }} AS c GROUP BY group_id, n) AS ties
) AS running
WHERE spent > {{ most }} AND spent - cost <= {{ most }}
{% endblock %}

{% block groups %}
-- Reads the groups. Gives them with their thresholds raised.
SELECT g.group_id, g.baskets, coalesce(t.min_count, g.min_count) AS min_count
FROM {{ groups }} AS g
LEFT JOIN {{ thresholds }} AS t ON t.group_id = g.group_id
{% endblock %}

{% block kept %}
-- Reads a level. Gives the itemsets that meet their group's threshold{{ ", as far as there is room" if most }}.
SELECT l.*
FROM {{ level }} AS l
JOIN {{ codes }} AS c ON c.code = l.last
JOIN {{ thresholds }} AS t ON t.group_id = c.group_id
WHERE l.n >= t.min_count
    {% if most %}
    AND l.id IN (
        SELECT id
        FROM (
            SELECT s.id, rank() OVER (PARTITION BY k.group_id ORDER BY s.n DESC, s.last ASC) AS place
            FROM {{ level }} AS s
            JOIN {{ codes }} AS k ON k.code = s.last
        ) AS ranked
        WHERE place <= {{ most }}
    )
    {% endif %}
{% endblock %}
