-- Reads the source's rows. Gives them under integer baskets and groups.
{% if numbers %}
SELECT k.basket, k.grp, r.item{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
JOIN {{ numbers }} AS k ON k.key1 = r.key1
    {% for i in range(2, keys + 1) %}
    AND k.key{{ i }} = r.key{{ i }}
    {% endfor %}
    {% for i in range(1, segments + 1) %}
    AND k.segment{{ i }} IS NOT DISTINCT FROM r.segment{{ i }}
    {% endfor %}
{% else %}
SELECT r.key1 AS basket, 0 AS grp, r.item{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
{% endif %}
