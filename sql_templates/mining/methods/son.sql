{# The chunks of SON. #}

{% block groups %}
-- Reads the rows. Gives a group for each chunk of each group, with its share of the threshold, rounded up.
{% from "mining/methods/_chunk.sql" import chunk %}
SELECT s.group_id * {{ chunks }} + s.chunk AS group_id, s.baskets,
    greatest(1, divide(g.min_count * s.baskets + s.total - 1, s.total)) AS min_count
FROM (
    SELECT *, CAST(sum(baskets) OVER (PARTITION BY group_id) AS BIGINT) AS total
    FROM (
        SELECT group_id, chunk, count(*) AS baskets
        FROM (
            SELECT group_id, {{ chunk(chunks) }} AS chunk
            FROM (SELECT DISTINCT group_id, basket FROM {{ rows }} AS r) AS b
        ) AS c
        GROUP BY group_id, chunk
    ) AS sizes
) AS s
JOIN {{ groups }} AS g ON g.group_id = s.group_id
{% endblock %}

{% block rows %}
-- Reads the coded rows. Gives them with their chunk's group and batch.
{% from "mining/methods/_chunk.sql" import chunk %}
SELECT r.basket, c.group_id * {{ chunks }} + r.chunk AS group_id, r.code, r.chunk % {{ batches }} AS batch
FROM (SELECT basket, code, {{ chunk(chunks) }} AS chunk FROM {{ rows }} AS r) AS r
JOIN {{ codes }} AS c ON c.code = r.code
{% if batches > 1 %}
-- Sorting lets each batch read only its own part of the table.
ORDER BY batch ASC
{% endif %}
{% endblock %}

{% block batch %}
-- Reads the chunks' rows. Gives those of one batch, as transactions whose items are the codes.
SELECT basket, group_id, code AS item, code FROM {{ rows }} WHERE batch = {{ batch }}
{% endblock %}

{% block frequent %}
-- Reads the same itemsets, counted on each part of the baskets. Gives those that are frequent in the whole.
SELECT s.id, s.codes, s.length, t.n, s.perfect, s.perfect_count
FROM {{ counts[0] }} AS s
JOIN (
    SELECT id, CAST(sum(n) AS BIGINT) AS n
    FROM (
        {% for part in counts %}
        {{ "UNION ALL " if not loop.first }}SELECT id, n FROM {{ part }}
        {% endfor %}
    ) AS parts
    GROUP BY id
) AS t ON t.id = s.id
JOIN {{ codes }} AS c ON c.code = list_extract(s.codes, 1)
WHERE t.n >= c.min_count
{% endblock %}
