{# Keeping a level within a budget. #}

{% block lowest %}
-- Reads a level. Gives the lowest threshold that leaves at most {{ most }} {{ "candidates" if candidates else "rows" }}.
SELECT coalesce(max(n), 0) + 1 AS min_count
FROM (
    SELECT n, sum(sum(cost)) OVER (ORDER BY n DESC) AS spent
    FROM (SELECT n, {{ "row_number() OVER (PARTITION BY parent ORDER BY n DESC) - 1" if candidates else 1 }} AS cost FROM {{ level }}) AS costs
    GROUP BY n
) AS running
WHERE spent > {{ most }}
{% endblock %}

{% block kept %}
-- Reads a level. Gives the itemsets that meet the raised threshold.
SELECT * FROM {{ level }} WHERE n >= {{ min_count }}
{% endblock %}
