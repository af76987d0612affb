-- Pass {{ k }}, where one row holds all of an itemset's words. Gives the frequent {{ k }}-itemsets with theirs.
{% import "bitmaps/_words.sql" as words %}
-- No DISTINCT here changes a row. It lets the threads share a small table, and keeps the numbering out of their way.
{% if shared %}
SELECT row_number() OVER () AS id, * FROM (
{% endif %}
SELECT {{ "DISTINCT" if shared else "id," }} parent, sibling, last, n, parent_n - n AS lost, need, {{ words.names(weights, "s") }}
FROM (
    SELECT {{ "row_number() OVER () AS id, " if not (shared or candidates) }}w.*, CAST({{ words.baskets(weights, "w") }} AS BIGINT) AS n
    FROM (
        SELECT {{ "c.id, " if candidates }}a.id AS parent, b.id AS sibling, b.last, a.n AS parent_n, a.need, {{ words.both(weights) }}
        {% if candidates %}
        FROM (SELECT DISTINCT * FROM {{ candidates }}) AS c
        JOIN {{ level }} AS a ON a.id = c.parent
        JOIN {{ level }} AS b ON b.id = c.sibling
        {% else %}
        FROM {{ "(SELECT DISTINCT * FROM %s)" % level if shared else level }} AS a
        JOIN {{ "(SELECT DISTINCT * FROM %s)" % level if shared else level }} AS b
            ON b.parent = a.parent AND b.last > a.last{{ " AND a.lost > 0 AND b.lost > 0" if aside }}
        {% endif %}
        {% if one_in > 1 %}
        WHERE hash(a.id) % {{ one_in }} = 0
        {% endif %}
    ) AS w
) AS s
WHERE n >= need
{% if shared %}
) AS frequent
{% endif %}
