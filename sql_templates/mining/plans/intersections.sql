{# Closed itemsets, known by their covers in w0, w1, ... A group's distinct item covers are numbered. In a level,
   `last` is the lowest number that completes a cover, and `later` is how many item covers come after that one. #}

{% block distinct %}
-- Reads the items' covers. Gives the distinct ones, each with its number of items as its `weight`.
{% from "mining/_masks.sql" import each %}
SELECT s.*, count(*) OVER (PARTITION BY group_id) - last AS later
FROM (
    SELECT group_id, min_count, n, {{ each("w#", width) }}, count(*) AS weight,
        row_number() OVER (PARTITION BY group_id ORDER BY n ASC, min(code) ASC) AS last
    FROM {{ items }}
    GROUP BY group_id, min_count, n, {{ each("w#", width) }}
) AS s
{% endblock %}

{% block first %}
-- Pass 1. Reads the distinct item covers. Gives them as a level.
{% from "mining/_masks.sql" import each %}
SELECT group_id, min_count, n, {{ each("w#", width) }}, last, later FROM {{ distinct }}
{% endblock %}

{% block families %}
-- Reads a level. Gives one row: its covers, and the candidates that they make.
SELECT count(*) AS live, coalesce(sum(CASE WHEN n > min_count THEN later ELSE 0 END), 0) AS candidates FROM {{ level }}
{% endblock %}

{% block intersect %}
-- Reads a level. Intersects each cover with the later item covers, and gives the frequent results that are new.
-- A trial samples by the result, which many candidates may share. Sampling the parents too can only lower its estimate.
{% from "mining/_masks.sql" import each, size %}
{% macro drawn(table, one_in) %}
(hash({{ table }}.group_id) % {{ one_in }} + {{ each("hash(%s.w#) %% %d" % (table, one_in), width, " + ") }})
    % {{ one_in }} = 0
{% endmacro %}
SELECT s.group_id, s.min_count, {{ size("s.w", width) }} AS n, {{ each("s.w#", width) }}, s.last, s.later
FROM (
    SELECT group_id, {{ each("w#", width) }}, min(min_count) AS min_count, min(last) AS last, max(later) AS later
    FROM (
        SELECT a.group_id, a.min_count, {{ each("a.w# & b.w# AS w#", width) }}, b.last, b.later
        FROM (
            SELECT * FROM {{ level }} AS a WHERE n > min_count{{ " AND " ~ drawn("a", parents_one_in) if one_in > 1 }}
        ) AS a
        JOIN {{ distinct }} AS b ON b.group_id = a.group_id AND b.last > a.last
        {{ fence() }}
    ) AS c
    WHERE {{ size("c.w", width) }} >= min_count{{ " AND " ~ drawn("c", one_in) if one_in > 1 }}
    GROUP BY group_id, {{ each("w#", width) }}
) AS s
LEFT JOIN {{ found }} AS f ON f.group_id = s.group_id AND {{ each("f.w# = s.w#", width, " AND ") }}
WHERE f.group_id IS NULL
{% endblock %}

{% block sizes %}
-- Reads the distinct item covers. Gives how many there are of each size, with their group's size and threshold.
SELECT d.group_id, g.baskets, d.min_count, d.n, count(*) AS covers
FROM {{ distinct }} AS d
JOIN (SELECT group_id, count(*) AS baskets FROM {{ baskets }} GROUP BY group_id) AS g ON g.group_id = d.group_id
GROUP BY d.group_id, g.baskets, d.min_count, d.n
{% endblock %}

{% block no_baskets %}
-- Gives each group's empty set of baskets. A set has its `size`, and the `place` of its last basket.
{% from "mining/_masks.sql" import each %}
SELECT DISTINCT group_id, min_count, 0 AS size, -1 AS place, {{ each("CAST(0 AS BIGINT) AS w#", width) }}
FROM {{ distinct }}
{% endblock %}

{% block shared %}
-- Reads sets of baskets. Gives each with the baskets that hold `every` item that it shares, and that hold `some`.
{% from "mining/_masks.sql" import each, within %}
SELECT s.group_id, s.min_count, s.size, s.place, {{ each("s.w#", width) }},
    {{ each("bit_and(d.w#) AS every#, bit_or(d.w#) AS some#", width) }}
FROM {{ subsets }} AS s
JOIN {{ distinct }} AS d ON d.group_id = s.group_id
WHERE {{ within("s.w", "d.w", width) }}
GROUP BY s.group_id, s.min_count, s.size, s.place, {{ each("s.w#", width) }}
{% endblock %}

{% block one_more_basket %}
-- Reads sets of baskets. Gives those that are under the threshold with each later basket that leaves an item shared.
{% from "mining/_masks.sql" import each, meet %}
SELECT s.group_id, s.min_count, s.size + 1 AS size, b.place, {{ each("s.w# + b.w# AS w#", width) }}
FROM {{ shared }} AS s
JOIN {{ baskets }} AS b ON b.group_id = s.group_id
WHERE s.size < s.min_count AND b.place > s.place AND {{ meet("s.some", "b.w", width) }}
{% endblock %}

{% block fewest %}
-- Reads sets of baskets. Gives the covers of what those at the threshold share, as a level that goes no further.
{% from "mining/_masks.sql" import each, size %}
SELECT DISTINCT group_id, min_count, {{ size("every", width) }} AS n, {{ each("every# AS w#", width) }}, 0 AS later
FROM {{ shared }} AS s
WHERE size = min_count
{% endblock %}

{% block numbered %}
-- Reads the covers of every level. Gives each an id.
{% from "mining/_masks.sql" import each %}
SELECT row_number() OVER () AS id, group_id, min_count, n, {{ each("w#", width) }} FROM {{ covers }} AS s
{% endblock %}

{% block wanted %}
-- Reads covers. Gives those whose itemset is short enough, and maximal if that was asked for.
-- An itemset is maximal if every item that is frequent together with it is already one of its own.
{% from "mining/_masks.sql" import each, shared %}
SELECT s.id, s.group_id, s.n, {{ each("s.w#", width) }}
FROM {{ covers }} AS s
JOIN {{ distinct }} AS d ON d.group_id = s.group_id
WHERE {{ shared("s.w", "d.w", width) }} >= {{ "s.min_count" if only == "maximal" else "s.n" }}
GROUP BY s.id, s.group_id, s.n, {{ each("s.w#", width) }}
HAVING min({{ shared("s.w", "d.w", width) }}) = s.n{{ " AND sum(d.weight) <= %d" % longest if longest }}
{% endblock %}

{% block members %}
-- Reads covers. Gives each with the items that all of its baskets hold.
{% from "mining/_masks.sql" import within %}
SELECT s.id, s.n, i.code
FROM {{ covers }} AS s
JOIN {{ items }} AS i ON i.group_id = s.group_id
WHERE {{ within("s.w", "i.w", width) }}
{% endblock %}

{% block nodes %}
-- Reads the items of each cover. Gives them as nodes.
{% from "mining/_nodes.sql" import no_perfect_extensions %}
SELECT id, codes, length, n, {{ no_perfect_extensions("codes") }}
FROM (
    SELECT id, list_sort(array_agg(code), 'ASC') AS codes, count(*) AS length, CAST(min(n) AS BIGINT) AS n
    FROM {{ members }}
    GROUP BY id
) AS listed
{% endblock %}
