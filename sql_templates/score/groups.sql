-- Reads scored rules. Gives their segments, each with its baskets in the new data.
SELECT min(id) AS grp, min(total) AS baskets{% for i in range(1, segments + 1) %}, segment{{ i }}{% endfor +%}
FROM {{ rows }}
{% if segments %}
GROUP BY {% for i in range(1, segments + 1) %}{{ ", " if i > 1 }}segment{{ i }}{% endfor +%}
{% endif %}
