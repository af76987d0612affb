-- Pass {{ k }}, apriori-gen. Reads the frequent {{ k - 1 }}-itemsets. Gives the candidates, as a parent and a last item.
{% set all = range(1, k + 1) | list %}
-- The join step: two itemsets that differ only in their last item.
WITH joined AS (
    SELECT p.id AS parent, {% for i in all[:-1] %}p.item{{ i }}, {% endfor %}q.item{{ k - 1 }} AS item{{ k }}
    FROM {{ level }} AS p
    JOIN {{ level }} AS q ON {% for i in all[:-2] %}q.item{{ i }} = p.item{{ i }} AND {% endfor %}q.item{{ k - 1 }} > p.item{{ k - 1 }}
    {% if one_in > 1 %}
    WHERE hash(p.id) % {{ one_in }} = 0
    {% endif %}
)
-- The prune step: each of its other subsets must be frequent too.
SELECT c.parent, c.item{{ k - 1 }} AS last
FROM (
    {% for dropped in all[:-2] %}
    {{ "UNION ALL " if not loop.first }}SELECT parent{% for i in all if i != dropped %}, item{{ i }} AS item{{ loop.index }}{% endfor %} FROM joined
    {% endfor %}
) AS c
JOIN {{ level }} AS s ON {% for i in all[:-1] %}{{ " AND " if i > 1 }}s.item{{ i }} = c.item{{ i }}{% endfor +%}
GROUP BY c.parent, c.item{{ k - 1 }}
HAVING count(*) = {{ k - 2 }}
