{# Finds the items that the user names, in order to exclude them or to require them. #}

{% block matches %}
-- Reads the names that the user gave. Gives the items that each stands for.
WITH items AS (SELECT item, CAST(item AS VARCHAR) AS spelling FROM (SELECT DISTINCT item FROM {{ counts }}) AS d)
SELECT i.item, w.name, w.role
FROM items AS i
JOIN {{ names }} AS w ON {{ "lower(w.name) = lower(i.spelling)" if fold else "w.name = i.spelling" }}
UNION ALL
SELECT i.item, w.name, w.role
FROM items AS i
JOIN (SELECT * FROM {{ names }} WHERE prefix IS NOT NULL) AS w
    ON lower(substring(i.spelling, 1, length(w.prefix))) = lower(w.prefix)
{% endblock %}

{% block roles %}
-- Reads the named items. Gives each once, with its roles.
SELECT item{% for role in ("required", "antecedent", "consequent") %},
    max(CASE WHEN role = '{{ role }}' THEN 1 ELSE 0 END) AS {{ role }}{% endfor %}
    {%- for role in ("family", "left_family") %},
    max(CASE WHEN role = '{{ role }}' THEN name END) AS {{ role }}{% endfor +%}
FROM {{ matches }}
GROUP BY item
{% endblock %}

{% block exclude %}
-- Reads the rows. Gives them with excluded items blanked, so that their baskets still count.
SELECT r.basket, r.group_id, CASE WHEN x.item IS NULL THEN r.item END AS item
    {%- for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
LEFT JOIN {{ items }} AS x ON x.item = r.item
{% endblock %}

{% block baskets %}
-- Reads the rows. Gives those of the baskets that hold every required item, and a consequent if any is named.
SELECT *
FROM {{ rows }} AS r
WHERE basket IN (
    SELECT basket
    FROM (
        SELECT DISTINCT h.basket, w.item, w.required, w.consequent, w.family
        FROM {{ rows }} AS h
        JOIN {{ wanted.items }} AS w ON w.item = h.item
    ) AS held
    GROUP BY basket
    HAVING sum(required) = {{ wanted.required }}{{ " AND sum(consequent) > 0" if wanted.consequent }}
        {{ "AND count(DISTINCT family) = %d" % wanted.families if wanted.families }}
)
{% endblock %}
