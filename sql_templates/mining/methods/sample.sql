{# Drawing baskets. #}

{% block baskets %}
-- Reads the rows. Gives each basket with its size, or with its number of rows, which is no less.
SELECT basket, min(group_id) AS group_id, count({{ "DISTINCT " if exact }}item) AS size
FROM {{ rows }} AS r
GROUP BY basket
{% endblock %}

{% block sizes %}
-- Reads the baskets. Gives how many there are of each size.
SELECT size, count(*) AS baskets FROM {{ baskets }} GROUP BY size
{% endblock %}

{% block draws %}
-- Reads the baskets. Gives {{ size }} uniform draws from them, with replacement.
-- Baskets are ranked by the user's keys, so that a seed always picks the same ones; and in buckets, to sort in parallel.
WITH bucketed AS (
    {% if keys %}
    SELECT k.*, CAST(hash(k.key1) % 256 AS INTEGER) AS bucket FROM {{ keys }} AS k JOIN {{ baskets }} AS b ON b.basket = k.basket
    {% else %}
    SELECT basket, group_id, CAST(hash(basket) % 256 AS INTEGER) AS bucket FROM {{ baskets }}
    {% endif %}
),
starts AS (
    SELECT bucket, CAST(sum(size) OVER (ORDER BY bucket ASC) - size AS BIGINT) AS earlier
    FROM (SELECT bucket, count(*) AS size FROM bucketed GROUP BY bucket) AS sizes
)
SELECT d.draw, r.basket, r.group_id
FROM (
    SELECT i AS draw, CAST(hash(i + {{ start }}) % {{ baskets.rows }} AS BIGINT) + 1 AS place FROM range({{ size }}) AS t(i)
) AS d
JOIN (
    SELECT b.basket, b.group_id,
        s.earlier + row_number() OVER (PARTITION BY b.bucket ORDER BY {% for key in order %}{{ ", " if not loop.first }}b.{{ key }} ASC{% endfor %}) AS place
    FROM bucketed AS b
    JOIN starts AS s ON s.bucket = b.bucket
) AS r ON r.place = d.place
{% endblock %}

{% block rows %}
-- Reads the draws and the rows. Gives each drawn basket's rows, under the draw's id.
SELECT d.draw AS basket, d.group_id, r.{{ item }} AS item{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
JOIN {{ draws }} AS d ON d.basket = r.basket
{% endblock %}
