{# The table of findings. #}

{% block findings %}
-- Reads the picked rules. Gives each with its related items, as a list that may be empty, and its `same_range`.
SELECT r.*, CASE WHEN p.obviousness <> 0 THEN p.obviousness > 0 END AS same_range, p.obviousness,
    coalesce(k.codes, list_slice(r.consequent, 1, 0)) AS related
    {{- ", coalesce(k.labels, list_slice(list_value(CAST('' AS VARCHAR)), 1, 0)) AS related_labels" if labelled }}
FROM {{ rules }} AS r
JOIN {{ picked }} AS p ON p.id = r.id
LEFT JOIN {{ related }} AS k ON k.id = r.id
{% endblock %}
