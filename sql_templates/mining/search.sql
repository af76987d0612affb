{# The itemsets that were asked for. #}

{% block selected %}
-- Reads itemsets. Gives those to show, each with the number of its items that are `open` to be a consequent.
SELECT s.id, c.group_id, s.codes, s.length, s.n,
    {{ "s.length" if not wanted else "w.consequents" if wanted.consequent else "s.length - w.antecedents" }} AS open
FROM {{ itemsets }} AS s
JOIN {{ codes }} AS c ON c.code = list_extract(s.codes, 1)
{% if also_in %}
JOIN {{ also_in }} AS k ON k.codes = s.codes
{% endif %}
{% if wanted %}
JOIN (
    SELECT m.id, sum(w.antecedent) AS antecedents, sum(w.consequent * (1 - w.antecedent)) AS consequents
    FROM (SELECT id, unnest(codes) AS code FROM {{ itemsets }}) AS m
    JOIN {{ codes }} AS c ON c.code = m.code
    JOIN {{ wanted.items }} AS w ON w.item = c.item
    GROUP BY m.id
    HAVING sum(w.required) = {{ wanted.required }}{{ " AND sum(w.consequent) > 0" if wanted.consequent }}
        {{ "AND count(DISTINCT w.family) = %d" % wanted.families if wanted.families }}
) AS w ON w.id = s.id
{% endif %}
WHERE s.length >= {{ min_length or 1 }}{{ " AND s.length <= %d" % max_length if max_length }}
{% endblock %}

{% block antecedents %}
-- Reads itemsets. Gives those drawn from what was named for the antecedent, with an item of each family named there.
SELECT m.id
FROM (SELECT id, length, unnest(codes) AS code FROM {{ itemsets }}) AS m
JOIN {{ codes }} AS c ON c.code = m.code
JOIN {{ wanted.items }} AS w ON w.item = c.item AND (w.antecedent = 1 OR w.left_family IS NOT NULL)
GROUP BY m.id
HAVING count(*) = min(m.length) AND count(DISTINCT w.left_family) = {{ wanted.left_families }}
{% endblock %}
