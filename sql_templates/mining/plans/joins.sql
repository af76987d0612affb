{# Agrawal and Srikant's passes, over rows of basket and item. #}

{% block items %}
-- Pass 1. Reads the basket lines. Gives the frequent items.
-- In every level `parent` is the itemset less its `last` item, and `lost` is the baskets that this item cost it.
SELECT c.code AS id, c.group_id AS parent, c.code AS last, s.n, c.baskets - s.n AS lost, c.min_count, c.code AS item1
FROM (SELECT code, count(*) AS n FROM {{ lines }} AS l GROUP BY code HAVING count(*) >= {{ min_count }}) AS s
JOIN {{ codes }} AS c ON c.code = s.code
WHERE s.n >= c.min_count
{% endblock %}

{% block pairs %}
-- Pass 2. Reads the basket lines. Gives the frequent pairs. Any two items are a candidate, so none are listed.
SELECT row_number() OVER ({{ "ORDER BY s.item1, s.item2" if repeatable }}) AS id, s.item1 AS parent, s.item2 AS last,
    s.n, p.n - s.n AS lost, p.min_count, s.item1, s.item2
FROM (
    SELECT a.code AS item1, b.code AS item2, count(*) AS n
    FROM {{ lines }} AS a
    JOIN {{ lines }} AS b ON b.basket = a.basket AND b.code > a.code
    {% if one_in > 1 %}
    WHERE hash(a.code) % {{ one_in }} = 0
    {% endif %}
    GROUP BY a.code, b.code
    HAVING count(*) >= {{ min_count }}
) AS s
JOIN {{ level }} AS p ON p.id = s.item1
WHERE s.n >= p.min_count
    {% if ancestors %}
    AND NOT EXISTS (SELECT 1 FROM {{ ancestors }} AS k WHERE k.low = s.item1 AND k.high = s.item2)
    {% endif %}
{% endblock %}

{% block apriori_gen %}
-- Pass {{ k }}, apriori-gen. Reads the last level. Gives the candidates, as a parent and a last item.
{% set all = range(1, k + 1) | list %}
-- The join step: two itemsets that differ only in their last item.
WITH joined AS (
    SELECT p.id AS parent, {% for i in all[:-1] %}p.item{{ i }}, {% endfor %}q.item{{ k - 1 }} AS item{{ k }}
    FROM {{ level }} AS p
    JOIN {{ level }} AS q ON {% for i in all[:-2] %}q.item{{ i }} = p.item{{ i }} AND {% endfor +%}
        q.item{{ k - 1 }} > p.item{{ k - 1 }}
    {% if one_in > 1 %}
    WHERE hash(p.id) % {{ one_in }} = 0
    {% endif %}
)
-- The prune step: each of its other subsets must be frequent too.
SELECT c.parent, c.item{{ k - 1 }} AS last
FROM (
    {% for dropped in all[:-2] %}
    {{ "UNION ALL " if not loop.first }}SELECT parent
        {%- for i in all if i != dropped %}, item{{ i }} AS item{{ loop.index }}{% endfor %} FROM joined
    {% endfor %}
) AS c
JOIN {{ level }} AS s ON {% for i in all[:-1] %}{{ " AND " if i > 1 }}s.item{{ i }} = c.item{{ i }}{% endfor +%}
GROUP BY c.parent, c.item{{ k - 1 }}
HAVING count(*) = {{ k - 2 }}
{% endblock %}

{% block holders %}
-- Reads the frequent {{ k }}-itemsets, and the baskets that hold their parents. Gives the baskets that hold them.
SELECT s.id, h.basket{{ ", s.last" if repeatable }}
FROM {{ level }} AS s
JOIN {{ holders or lines }} AS h ON h.{{ "id" if holders else "code" }} = s.parent
JOIN {{ lines }} AS l ON l.basket = h.basket AND l.code = s.last
{% endblock %}

{% block count %}
-- Pass {{ k }}, counting. Gives the frequent candidates. A basket holds one if it holds its parent and its last item.
SELECT row_number() OVER ({{ "ORDER BY s.parent, s.last" if repeatable }}) AS id, s.parent, s.last, s.n,
    p.n - s.n AS lost, p.min_count, {% for i in range(1, k) %}p.item{{ i }}, {% endfor %}s.last AS item{{ k }}
FROM (
    {% if repeatable %}
    {# Knowing no sizes, a planner may first join each candidate to every line of its last item. #}
    SELECT h.id AS parent, l.code AS last, count(*) AS n
    FROM {{ holders }} AS h
    JOIN {{ lines }} AS l ON l.basket = h.basket AND l.code > h.last
    GROUP BY h.id, l.code
    {% else %}
    SELECT c.parent, c.last, count(*) AS n
    FROM {{ candidates }} AS c
    JOIN {{ holders }} AS h ON h.id = c.parent
    JOIN {{ lines }} AS l ON l.basket = h.basket AND l.code = c.last
    GROUP BY c.parent, c.last
    {% endif %}
    HAVING count(*) >= {{ min_count }}
) AS s
JOIN {{ level }} AS p ON p.id = s.parent
WHERE s.n >= p.min_count
{% endblock %}
