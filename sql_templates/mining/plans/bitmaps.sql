{# The passes over words of baskets. #}

{% block live %}
-- Reads a level. Gives the itemsets that the next pass joins: those with a sibling that were not set aside.
SELECT id, parent, sibling, last, n, lost, min_count, family
FROM (SELECT *, count(*) OVER (PARTITION BY parent) AS family FROM {{ level }}{{ " WHERE lost > 0" if set_aside }}) AS s
WHERE family > 1
{% endblock %}

{% block words %}
-- Reads the itemsets that go on to the next pass, and the words of the two that made each. Gives their own words.
{% from "mining/_masks.sql" import each, meet, shared_in_strings %}
SELECT s.id, s.parent, s.last, a.block, {{ each("a.w# & b.w# AS w#", columns) }}
FROM {{ live }} AS s
JOIN {{ level_words }} AS a ON a.id = s.parent
JOIN {{ level_words }} AS b ON b.id = s.sibling AND b.block = a.block
    {# Knowing no sizes, a planner may join `a` to `b` first. By block alone, that would be any two itemsets. #}
    {% if repeatable %}
    AND b.parent = a.parent
    {% endif %}
{% if sparse %}
WHERE {{ shared_in_strings("a.w", "b.w") ~ " > 0" if strings else meet("a.w", "b.w", columns) }}
{% endif %}
{% endblock %}

{% block apriori_gen %}
-- Pass {{ k }}, apriori-gen. Reads the last level. Gives the pairs of siblings that are worth counting.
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

{% block sums %}
-- Pass {{ k }}. Reads the words of the {{ k - 1 }}-itemsets. Gives the candidates with their counts.
-- A candidate's baskets are those that its two siblings have in common.
{% from "mining/_masks.sql" import shared, shared_in_strings %}
SELECT parent, sibling, last, CAST(sum(in_both) AS BIGINT) AS n
FROM (
    SELECT a.id AS parent, b.id AS sibling, b.last,
        {{ shared_in_strings("a.w", "b.w") if strings else shared("a.w", "b.w", columns) }} AS in_both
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
    {% if earlier_shards %}
    UNION ALL SELECT parent, sibling, last, n FROM {{ earlier_shards }}
    {% endif %}
    {# This makes it count the bits first. Otherwise it may sort the rows for the GROUP BY with all their words. #}
    {{ "OFFSET 0" if row_wise }}
) AS blocks
GROUP BY parent, sibling, last
{% if last_shard %}
HAVING sum(in_both) >= {{ min_count }}
{% endif %}
{% endblock %}

{% block count %}
-- Reads the candidates' counts. Gives the frequent {{ k }}-itemsets.
SELECT row_number() OVER () AS id, s.parent, s.sibling, s.last, s.n, p.n - s.n AS lost, p.min_count
FROM {{ sums }} AS s
JOIN {{ level }} AS p ON p.id = s.parent
WHERE s.n >= p.min_count
{% endblock %}

{% block count_whole %}
-- Pass {{ k }}, where one row holds all of an itemset's words. Gives the frequent {{ k }}-itemsets with theirs.
{% from "mining/_masks.sql" import each, size %}
{% if spread %}
-- The DISTINCT changes no row. Without it, numbering the rows would hold the whole statement to one thread.
SELECT row_number() OVER () AS id, * FROM (
{% endif %}
SELECT {{ "DISTINCT" if spread else "id," }} parent, sibling, last, n, parent_n - n AS lost, min_count,
    {{ each("s.w#", columns) }}
FROM (
    SELECT {{ "row_number() OVER () AS id, " if not (spread or candidates) }}w.*,
        CAST({{ size("w.w", columns) }} AS BIGINT) AS n
    FROM (
        SELECT {{ "c.id, " if candidates }}a.id AS parent, b.id AS sibling, b.last, a.n AS parent_n, a.min_count,
            {{ each("a.w# & b.w# AS w#", columns) }}
        {% if candidates %}
        FROM {{ candidates }} AS c
        JOIN {{ level }} AS a ON a.id = c.parent
        JOIN {{ level }} AS b ON b.id = c.sibling
        {% else %}
        FROM {{ siblings }} AS a
        JOIN {{ siblings }} AS b
            ON b.parent = a.parent AND b.last > a.last{{ " AND a.lost > 0 AND b.lost > 0" if set_aside }}
        {% endif %}
        {% if one_in > 1 %}
        WHERE hash(a.id) % {{ one_in }} = 0
        {% endif %}
    ) AS w
) AS s
WHERE n >= min_count
{% if spread %}
) AS frequent
{% endif %}
{% endblock %}
