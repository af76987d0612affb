{# Lowering the thresholds until enough itemsets show. #}

{% block lower %}
-- Reads the groups. Where too few itemsets were shown, lowers the threshold to the count of the item ranked {{ rank }};
-- or, past the last item, halves it.
SELECT g.group_id, g.baskets, CAST(greatest(1, CASE
    {% if shown %}
        WHEN s.itemsets >= {{ top }} THEN g.min_count
        WHEN r.n IS NULL THEN divide(g.min_count, 2)
        ELSE least(r.n, g.min_count - 1)
    {% else %}
        WHEN r.n < g.baskets THEN r.n
        ELSE g.baskets
    {% endif %}
    END) AS BIGINT) AS min_count
FROM {{ groups }} AS g
LEFT JOIN (
    SELECT group_id, n, row_number() OVER (PARTITION BY group_id ORDER BY n DESC) AS place FROM {{ counts }}
) AS r ON r.group_id = g.group_id AND r.place = {{ rank }}
{% if shown %}
LEFT JOIN (SELECT group_id, count(*) AS itemsets FROM {{ shown }} GROUP BY group_id) AS s ON s.group_id = g.group_id
{% endif %}
{% endblock %}

{% block short %}
-- Reads the itemsets shown. Gives one row: the groups that have too few and can go lower, and the most of any of them.
SELECT count(*) AS groups, coalesce(max(s.itemsets), 0) AS most
FROM {{ groups }} AS g
LEFT JOIN (SELECT group_id, count(*) AS itemsets FROM {{ shown }} GROUP BY group_id) AS s ON s.group_id = g.group_id
WHERE g.min_count > 1 AND coalesce(s.itemsets, 0) < {{ top }}
{% endblock %}
