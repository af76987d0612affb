{# The passes over words of baskets. #}

{% block live %}
-- Reads a level. Gives the itemsets that the next pass joins: those with a sibling{{ ", less the perfect extensions" if set_aside }}.
SELECT id, parent, sibling, last, n, lost, min_count, family
FROM (SELECT *, count(*) OVER (PARTITION BY parent) AS family FROM {{ level }}{{ " WHERE lost > 0" if set_aside }}) AS s
WHERE family > 1
{% endblock %}

{% block words %}
-- Reads the itemsets that go on to the next pass, and the words of the two that made each. Gives their own words.
{% import "mining/_words.sql" as words %}
SELECT s.id, s.parent, s.last, a.block, {{ words.both(columns) }}
FROM {{ live }} AS s
JOIN {{ level_words }} AS a ON a.id = s.parent
JOIN {{ level_words }} AS b ON b.id = s.sibling AND b.block = a.block
{% if sparse %}
WHERE {% for i in range(columns) %}{{ " OR " if i }}(a.w{{ i }} & b.w{{ i }}) <> 0{% endfor +%}
{% endif %}
{% endblock %}

{% block apriori_gen %}
-- Pass {{ k }}, apriori-gen. Reads the frequent {{ k - 1 }}-itemsets. Gives the pairs of siblings that are worth counting.
SELECT row_number() OVER () AS id, a.id AS parent, b.id AS sibling
FROM {{ level }} AS a
JOIN {{ level }} AS b ON b.parent = a.parent AND b.last > a.last
{% if k == 2 %}
WHERE NOT EXISTS (SELECT 1 FROM {{ ancestors }} AS k WHERE k.low = a.last AND k.high = b.last)
{% else %}
-- The subset without the parents' shared last item must be frequent too. It may have been set aside.
WHERE EXISTS (SELECT 1 FROM {{ level }} AS s WHERE s.parent = a.sibling AND s.last = b.last)
    {% if set_aside %}
    AND a.lost > 0 AND b.lost > 0
    {% endif %}
{% endif %}
{% endblock %}

{% block count %}
-- Pass {{ k }}. Reads the words of the {{ k - 1 }}-itemsets. Gives the frequent {{ k }}-itemsets: two siblings' common baskets.
{% import "mining/_words.sql" as words %}
SELECT row_number() OVER () AS id, s.parent, s.sibling, s.last, s.n, p.n - s.n AS lost, p.min_count
FROM (
    SELECT a.id AS parent, b.id AS sibling, b.last, CAST(sum({{ words.baskets(columns, "a", "b") }}) AS BIGINT) AS n
    {% if candidates %}
    FROM {{ candidates }} AS c
    JOIN {{ level_words }} AS a ON a.id = c.parent
    JOIN {{ level_words }} AS b ON b.id = c.sibling AND b.block = a.block
    {% else %}
    FROM {{ level_words }} AS a
    JOIN {{ level_words }} AS b ON b.parent = a.parent AND b.block = a.block AND b.last > a.last
    {% endif %}
    {% if one_in > 1 %}
    WHERE hash(a.id) % {{ one_in }} = 0
    {% endif %}
    GROUP BY a.id, b.id, b.last
    HAVING sum({{ words.baskets(columns, "a", "b") }}) >= {{ min_count }}
) AS s
JOIN {{ level }} AS p ON p.id = s.parent
WHERE s.n >= p.min_count
{% endblock %}

{% block count_whole %}
-- Pass {{ k }}, where one row holds all of an itemset's words. Gives the frequent {{ k }}-itemsets with theirs.
{% import "mining/_words.sql" as words %}
-- No DISTINCT here changes a row. It lets the threads share a small table, and keeps the numbering out of their way.
{% if shared %}
SELECT row_number() OVER () AS id, * FROM (
{% endif %}
SELECT {{ "DISTINCT" if shared else "id," }} parent, sibling, last, n, parent_n - n AS lost, min_count, {{ words.names(columns, "s") }}
FROM (
    SELECT {{ "row_number() OVER () AS id, " if not (shared or candidates) }}w.*, CAST({{ words.baskets(columns, "w") }} AS BIGINT) AS n
    FROM (
        SELECT {{ "c.id, " if candidates }}a.id AS parent, b.id AS sibling, b.last, a.n AS parent_n, a.min_count, {{ words.both(columns) }}
        {% if candidates %}
        FROM {{ candidates }} AS c
        JOIN {{ level }} AS a ON a.id = c.parent
        JOIN {{ level }} AS b ON b.id = c.sibling
        {% else %}
        FROM {{ "(SELECT DISTINCT * FROM %s)" % level if shared else level }} AS a
        JOIN {{ "(SELECT DISTINCT * FROM %s)" % level if shared else level }} AS b
            ON b.parent = a.parent AND b.last > a.last{{ " AND a.lost > 0 AND b.lost > 0" if set_aside }}
        {% endif %}
        {% if one_in > 1 %}
        WHERE hash(a.id) % {{ one_in }} = 0
        {% endif %}
    ) AS w
) AS s
WHERE n >= min_count
{% if shared %}
) AS frequent
{% endif %}
{% endblock %}
