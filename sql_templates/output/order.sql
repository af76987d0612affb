{# Adds the segments to a result's rows, and keeps the top rows. #}

{% block shown %}
-- Reads itemsets or rules. Gives those to show, with their segment{{ " and their place in it" if placed }}.
{% from "output/_order.sql" import by %}
{% set keys = by(order, "r") %}
SELECT r.*
    {% if segments %}
    , g.baskets{% for i in range(1, segments + 1) %}, g.segment{{ i }}{% endfor +%}
    {% endif %}
    {% if placed %}
    , row_number() OVER (PARTITION BY r.group_id ORDER BY {{ keys }}) AS place
    {% endif %}
    {% if epsilon %}
    , greatest(r.support - {{ epsilon | double }}, 0) AS support_lower,
    least(r.support + {{ epsilon | double }}, 1) AS support_upper
    {% endif %}
FROM {{ rows }} AS r
{% if segments %}
JOIN {{ groups }} AS g ON g.group_id = r.group_id
{% endif %}
{% if min_customers %}
WHERE r.customers >= {{ min_customers }}
{% endif %}
{% if top and not placed %}
ORDER BY {{ keys }}
LIMIT {{ top }}
{% endif %}
{% endblock %}

{% block top %}
-- Reads rows with their place in a segment. Gives the first {{ top }} of each segment.
SELECT * FROM {{ rows }} AS placed WHERE place <= {{ top }}
{% endblock %}

{% block varied %}
-- Reads rules. Gives only the first of those that have the same items, such as a rule and its reverse.
{% from "output/_order.sql" import by %}
SELECT *
FROM (
    SELECT r.*, row_number() OVER (
        PARTITION BY r.id ORDER BY {{ by(order, "r") }}
    ) AS nth
    FROM {{ rows }} AS r
) AS numbered
WHERE nth = 1
{% endblock %}
