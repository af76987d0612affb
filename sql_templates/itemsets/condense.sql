-- Reads every level. Gives each counted itemset's codes, with the `spare` items that were set aside for it or its parents.
-- Any of those can be added to it at no cost in baskets.
WITH {% for level in levels %}
{% set k = loop.index %}
{% set extended = aside and not loop.last %}
{{ ", " if k > 1 }}nodes{{ k }} AS (
    SELECT s.id, s.n, {{ "list_value(s.last)" if k == 1 else "list_append(p.codes, s.last)" }} AS codes,
    {% if k == 1 %}
        {{ "e.spare, coalesce(e.spares, 0)" if extended else "list_value(s.last) AS spare, 0" }} AS spares
    {% elif extended %}
        list_concat(p.spare, e.spare) AS spare, p.spares + coalesce(e.spares, 0) AS spares
    {% else %}
        p.spare, p.spares
    {% endif %}
    FROM {{ level }} AS s
    {% if k > 1 %}
    JOIN nodes{{ k - 1 }} AS p ON p.id = s.parent{{ " AND s.lost > 0" if aside }}
    {% endif %}
    {% if extended %}
    LEFT JOIN (
        SELECT parent, array_agg(last) AS spare, count(*) AS spares FROM {{ loop.nextitem }} WHERE lost = 0 GROUP BY parent
    ) AS e ON e.parent = s.id
    {% endif %}
)
{% endfor %}
{% for level in levels %}
{{ "UNION ALL " if not loop.first }}SELECT id * {{ levels | length }} + {{ loop.index0 }} AS id, codes, {{ loop.index }} AS length, n,
    CASE WHEN spares > 0 THEN spare END AS spare, spares FROM nodes{{ loop.index }}
{% endfor %}
