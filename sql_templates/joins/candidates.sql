-- Pass {{ k }}, apriori-gen. Reads the frequent {{ k - 1 }}-itemsets. Gives the candidates, as a parent and a last item.
{% set items = [] %}
{% for i in range(1, k) %}{{ items.append("p.item%d" % i) or "" }}{% endfor %}
{{ items.append("q.item%d" % (k - 1)) or "" -}}
SELECT p.id AS parent, q.item{{ k - 1 }} AS last
-- The join step: two itemsets that differ only in their last item.
FROM {{ level }} AS p
JOIN {{ level }} AS q ON {% for i in range(1, k - 1) %}q.item{{ i }} = p.item{{ i }} AND {% endfor %}q.item{{ k - 1 }} > p.item{{ k - 1 }}
-- The prune step: every other subset must be frequent too.
{% for dropped in range(k - 2) %}
{{ "WHERE" if loop.first else "    AND" }} EXISTS (SELECT 1 FROM {{ level }} AS s WHERE
    {%- for item in items[:dropped] + items[dropped + 1:] %} {{ "AND " if not loop.first }}s.item{{ loop.index }} = {{ item }}{% endfor %})
{% endfor %}
{% if one_in > 1 %}
    AND hash(p.id) % {{ one_in }} = 0
{% endif %}
