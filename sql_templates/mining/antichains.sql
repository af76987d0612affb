{# From the items that a cover's baskets share, its `members`, to the itemsets among them that a taxonomy allows. #}

{% block above %}
-- Reads items with their ancestors. Gives those pairs as codes.
SELECT DISTINCT a.code, b.code AS ancestor
FROM {{ ancestors }} AS k
JOIN {{ codes }} AS a ON a.item = k.item
JOIN {{ codes }} AS b ON b.item = k.ancestor AND b.group_id = a.group_id
{% endblock %}

{% block categories %}
-- Reads the members. Gives those that are an ancestor of another member of their cover.
SELECT DISTINCT c.id, c.code
FROM {{ members }} AS m
JOIN {{ above }} AS k ON k.code = m.code
JOIN {{ members }} AS c ON c.id = m.id AND c.code = k.ancestor
{% endblock %}

{% block lowest %}
-- Reads the covers' categories. Gives how many covers have each number of categories that are above no other.
SELECT size, count(*) AS covers
FROM (
    SELECT c.id, count(*) AS size
    FROM {{ categories }} AS c
    LEFT JOIN (
        SELECT DISTINCT c.id, k.ancestor FROM {{ categories }} AS c JOIN {{ above }} AS k ON k.code = c.code
    ) AS higher ON higher.id = c.id AND higher.ancestor = c.code
    WHERE higher.id IS NULL
    GROUP BY c.id
) AS sizes
GROUP BY size
{% endblock %}

{% block none_chosen %}
-- Reads the members. Gives each cover the choice of no category. Every list starts with 0, which is no item's code.
SELECT DISTINCT id, id AS cover, 0 AS last, list_value(0) AS codes FROM {{ members }}
{% endblock %}

{% block one_more_chosen %}
-- Reads choices of categories. Gives each with one more, which is neither above nor below those that it has.
SELECT row_number() OVER () AS id, s.cover, c.code AS last, list_append(s.codes, c.code) AS codes
FROM {{ chosen }} AS s
JOIN {{ categories }} AS c ON c.id = s.cover AND c.code > s.last
LEFT JOIN (
    SELECT DISTINCT p.id, k.high
    FROM (SELECT id, unnest(codes) AS code FROM {{ chosen }}) AS p
    JOIN (SELECT * FROM {{ ancestors }} WHERE high IN (SELECT code FROM {{ categories }})) AS k ON k.low = p.code
) AS related ON related.id = s.id AND related.high = c.code
WHERE related.id IS NULL
LIMIT {{ most }}
{% endblock %}

{% block picks %}
-- Reads the choices of every size. Gives a row for each code of each choice.
{% for table in chosen %}
{{ "UNION ALL " if not loop.first }}SELECT id * {{ loop.length }} + {{ loop.index0 }} AS id, cover,
    unnest(codes) AS code
FROM {{ table }}
{% endfor %}
{% endblock %}

{% block held %}
-- Reads the choices. Gives each one's itemset: its categories, and the cover's other items that are under none of them.
WITH leaves AS (
    SELECT p.id, m.code
    FROM {{ members }} AS m
    LEFT JOIN {{ categories }} AS c ON c.id = m.id AND c.code = m.code
    JOIN (SELECT id, cover FROM {{ picks }} WHERE code = 0) AS p ON p.cover = m.id
    WHERE c.id IS NULL
)
SELECT l.id, l.code
FROM leaves AS l
LEFT JOIN {{ above }} AS k ON k.code = l.code
LEFT JOIN {{ picks }} AS p ON p.id = l.id AND p.code = k.ancestor
GROUP BY l.id, l.code
HAVING count(p.id) = 0
UNION ALL
SELECT id, code FROM {{ picks }} WHERE code > 0
{% endblock %}

{% block itemsets %}
-- Reads the choices' items. Gives each distinct itemset once, with its own cover.
{% from "mining/_masks.sql" import each, size %}
SELECT min(id) AS id, codes, length, group_id, {{ size("w", width) }} AS n, {{ each("w#", width) }}
FROM (
    SELECT h.id, list_sort(array_agg(h.code), 'ASC') AS codes, count(*) AS length, min(i.group_id) AS group_id,
        {{ each("bit_and(i.w#) AS w#", width) }}
    FROM {{ held }} AS h
    JOIN {{ items }} AS i ON i.code = h.code
    GROUP BY h.id
) AS listed
{{ "WHERE length <= %d" % longest if longest }}
GROUP BY codes, length, group_id, {{ each("w#", width) }}
{% endblock %}

{% block nodes %}
-- Reads itemsets. Gives, as nodes, those to which the taxonomy allows no item that would {{
    "leave them frequent" if only == "maximal" else "keep their count" }}.
{% from "mining/_masks.sql" import shared %}
{% from "mining/_nodes.sql" import no_perfect_extensions %}
WITH extensions AS (
    SELECT s.id, i.code
    FROM {{ itemsets }} AS s
    JOIN {{ items }} AS i ON i.group_id = s.group_id
    WHERE {{ shared("s.w", "i.w", width) }} >= {{ "i.min_count" if only == "maximal" else "s.n" }}
),
barred AS (
    SELECT id, code FROM {{ held }}
    UNION ALL
    SELECT DISTINCT h.id, k.ancestor AS code FROM {{ held }} AS h JOIN {{ above }} AS k ON k.code = h.code
    UNION ALL
    SELECT e.id, e.code
    FROM extensions AS e
    JOIN {{ above }} AS k ON k.code = e.code
    JOIN {{ held }} AS h ON h.id = e.id AND h.code = k.ancestor
)
SELECT s.id, s.codes, s.length, CAST(s.n AS BIGINT) AS n, {{ no_perfect_extensions("s.codes") }}
FROM {{ itemsets }} AS s
LEFT JOIN (
    SELECT DISTINCT e.id
    FROM extensions AS e
    LEFT JOIN barred AS b ON b.id = e.id AND b.code = e.code
    WHERE b.id IS NULL
) AS extended ON extended.id = s.id
WHERE extended.id IS NULL
{% endblock %}
