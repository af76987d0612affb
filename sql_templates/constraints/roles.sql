-- Reads the named items. Gives each once, with its roles.
SELECT item{% for role in ("required", "antecedent", "consequent") %},
    max(CASE WHEN role = '{{ role }}' THEN 1 ELSE 0 END) AS {{ role }}{% endfor %}{% for role in ("family", "left_family") %},
    max(CASE WHEN role = '{{ role }}' THEN name END) AS {{ role }}{% endfor +%}
FROM {{ matches }}
GROUP BY item
