-- Reads every level. Gives each counted itemset's codes, with the `spare` items that were set aside for it or its parents.
-- Any of those can be added to it at no cost in baskets.
{% set first_aside = aside | min if aside else levels | length + 2 %}
WITH {% for level in levels %}
{% set k = loop.index %}
{% set inherits, adds = first_aside <= k, k + 1 in aside %}
{{ ", " if k > 1 }}nodes{{ k }} AS (
    SELECT s.id, s.n, {% for i in range(1, k) %}p.item{{ i }}, {% endfor %}s.last AS item{{ k }}
    {%- if inherits and adds %}, list_concat(p.spare, e.spare) AS spare{% elif inherits %}, p.spare{% elif adds %}, e.spare{% endif +%}
    FROM {{ level }} AS s
    {% if k > 1 %}
    JOIN nodes{{ k - 1 }} AS p ON p.id = s.parent{{ " AND s.lost > 0" if k in aside }}
    {% endif %}
    {% if adds %}
    LEFT JOIN (SELECT parent, array_agg(last) AS spare FROM {{ loop.nextitem }} WHERE lost = 0 GROUP BY parent) AS e
        ON e.parent = s.id
    {% endif %}
)
{% endfor %}
{% for level in levels %}
{% set k = loop.index %}
{{ "UNION ALL " if k > 1 }}SELECT id * {{ levels | length }} + {{ k - 1 }} AS id, list_value({% for i in range(1, k + 1) %}{{ ", " if i > 1 }}item{{ i }}{% endfor %}) AS codes, {{ k }} AS length, n,
    {% if first_aside <= k + 1 %}
    spare, CASE WHEN spare IS NULL THEN 0 ELSE len(spare) END AS spares
    {% else %}
    CASE WHEN n < 0 THEN list_value(item1) END AS spare, 0 AS spares
    {% endif %}
FROM nodes{{ k }}
{% endfor %}
