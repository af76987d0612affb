{# Lists the baskets that hold each itemset. #}

{% block lengths %}
-- Reads itemsets. Gives their lengths.
SELECT DISTINCT length FROM {{ itemsets }} AS s
{% endblock %}

{% block covers %}
-- Reads itemsets and the basket lines. Gives the baskets that hold each, starting from those of its rarest item.
{% for length in lengths %}
{{ "UNION ALL " if not loop.first }}SELECT s.id, l.basket
FROM (
    SELECT id{% for i in range(1, length + 1) %}, list_extract(codes, {{ i }}) AS item{{ i }}{% endfor +%}
    FROM {{ itemsets }} AS s
    WHERE length = {{ length }}
) AS s
JOIN {{ lines }} AS l ON l.code = s.item1
{% for i in range(2, length + 1) %}
{{ "WHERE" if loop.first else "    AND" }}
    EXISTS (SELECT 1 FROM {{ lines }} AS o WHERE o.basket = l.basket AND o.code = s.item{{ i }})
{% endfor %}
{% endfor %}
{% endblock %}
