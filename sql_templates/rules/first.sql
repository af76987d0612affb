-- Reads the subsets. Gives every rule with a one-item consequent: the item that the subset lacks.
SELECT s.id, s.length, i.grp, i.baskets AS total, s.n, s.subset_id AS antecedent_id, s.subset_n AS a,
    i.id AS consequent_id, i.n AS c, s.dropped AS last
FROM {{ subsets }} AS s
JOIN {{ sides }} AS i ON i.code = s.dropped
{% if selected %}
WHERE s.id IN (SELECT id FROM {{ selected }})
{% endif %}
