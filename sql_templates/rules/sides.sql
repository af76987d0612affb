-- Reads the itemsets. Gives the items that may stand in a consequent, with their own itemset and their group's size.
SELECT c.code, s.id, s.n, c.grp, c.baskets
FROM {{ itemsets }} AS s
JOIN {{ codes }} AS c ON c.code = list_extract(s.codes, 1)
{% if wanted %}
LEFT JOIN {{ wanted.items }} AS w ON w.item = c.item
{% endif %}
WHERE s.length = 1
    {% if wanted %}
    AND coalesce(w.antecedent, 0) = 0{{ " AND w.consequent = 1" if wanted.consequent }}
    {% endif %}
