{# What is kept of the levels. #}

{% block slim %}
-- Reads a level whose words are no longer needed. Gives the rest of it.
SELECT id, parent, last, n, lost
FROM {{ level }}
{% endblock %}

{% block nodes %}
-- Reads every level. Gives each counted itemset's codes, with the `perfect` extensions that were set aside for it or
-- for its parents. Adding any of those to it leaves its count unchanged.
{% from "mining/_nodes.sql" import no_perfect_extensions %}
{% set first_set_aside = set_aside | min if set_aside else levels | length + 2 %}
WITH {% for level in levels %}
{% set k = loop.index %}
{% set inherits, adds = first_set_aside <= k, k + 1 in set_aside %}
{{ ", " if k > 1 }}nodes{{ k }} AS (
    SELECT s.id, s.n, {% for i in range(1, k) %}p.item{{ i }}, {% endfor %}s.last AS item{{ k }}
    {%- if inherits and adds %}, list_concat(p.perfect, e.perfect) AS perfect
    {%- elif inherits %}, p.perfect{% elif adds %}, e.perfect{% endif +%}
    FROM {{ level }} AS s
    {% if k > 1 %}
    JOIN nodes{{ k - 1 }} AS p ON p.id = s.parent{{ " AND s.lost > 0" if k in set_aside }}
    {% endif %}
    {% if adds %}
    LEFT JOIN (SELECT parent, array_agg(last) AS perfect FROM {{ loop.nextitem }} WHERE lost = 0 GROUP BY parent) AS e
        ON e.parent = s.id
    {% endif %}
)
{% endfor %}
{% for level in levels %}
{% set k = loop.index %}
{{ "UNION ALL " if k > 1 }}SELECT id * {{ levels | length }} + {{ k - 1 }} AS id,
    list_value({% for i in range(1, k + 1) %}{{ ", " if i > 1 }}item{{ i }}{% endfor %}) AS codes, {{ k }} AS length, n,
    {% if first_set_aside <= k + 1 %}
    perfect, CASE WHEN perfect IS NULL THEN 0 ELSE len(perfect) END AS perfect_count
    {% else %}
    {{ no_perfect_extensions("list_value(item1)") }}
    {% endif %}
FROM nodes{{ k }}
{% endfor %}
{% endblock %}
