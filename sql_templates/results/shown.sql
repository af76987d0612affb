-- Reads itemsets or rules. Gives those to show, with their segment{{ " and their place in it" if placed }}.
{% set keys %}{% for column, down in order %}{{ ", " if not loop.first }}r.{{ column }} {{ "DESC" if down else "ASC" }} NULLS LAST{% endfor %}{% endset %}
SELECT r.*
    {% if segments %}
    , g.baskets{% for i in range(1, segments + 1) %}, g.segment{{ i }}{% endfor +%}
    {% endif %}
    {% if placed %}
    , row_number() OVER (PARTITION BY r.grp ORDER BY {{ keys }}) AS place
    {% endif %}
    {% if epsilon %}
    , greatest(r.support - {{ epsilon | double }}, 0) AS support_lower, least(r.support + {{ epsilon | double }}, 1) AS support_upper
    {% endif %}
FROM {{ rows }} AS r
{% if segments %}
JOIN {{ groups }} AS g ON g.grp = r.grp
{% endif %}
{% if min_customers %}
WHERE r.customers >= {{ min_customers }}
{% endif %}
{% if top and not placed %}
ORDER BY {{ keys }}
LIMIT {{ top }}
{% endif %}
