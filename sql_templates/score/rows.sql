-- Reads scored rules. Gives their columns, and how much each one's leverage changed.
SELECT g.grp{% for column in columns %}, r.{{ column }}{% endfor %}{{ ", r.antecedent_labels, r.consequent_labels" if saved.labelled }},
    abs(coalesce(r.new_leverage, 0) - coalesce(r.leverage, 0)) AS change
FROM {{ rows }} AS r
JOIN {{ groups }} AS g ON g.baskets = r.total
    {% for i in range(1, segments + 1) %}
    AND g.segment{{ i }} IS NOT DISTINCT FROM r.segment{{ i }}
    {% endfor %}
