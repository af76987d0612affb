-- Reads the baskets. Gives {{ size }} uniform draws from them, with replacement.
-- Baskets are ranked by the user's keys, so that a seed always picks the same ones; and in buckets, to sort in parallel.
WITH bucketed AS (
    {% if keys %}
    SELECT k.*, CAST(hash(k.key1) % 256 AS INTEGER) AS bucket FROM {{ keys }} AS k JOIN {{ baskets }} AS b ON b.basket = k.basket
    {% else %}
    SELECT basket, grp, CAST(hash(basket) % 256 AS INTEGER) AS bucket FROM {{ baskets }}
    {% endif %}
),
starts AS (
    SELECT bucket, CAST(sum(size) OVER (ORDER BY bucket ASC) - size AS BIGINT) AS earlier
    FROM (SELECT bucket, count(*) AS size FROM bucketed GROUP BY bucket) AS sizes
)
SELECT d.draw, r.basket, r.grp
FROM (
    SELECT i AS draw, CAST(hash(i + {{ start }}) % {{ baskets.rows }} AS BIGINT) + 1 AS place FROM range({{ size }}) AS t(i)
) AS d
JOIN (
    SELECT b.basket, b.grp,
        s.earlier + row_number() OVER (PARTITION BY b.bucket ORDER BY {% for key in order %}{{ ", " if not loop.first }}b.{{ key }} ASC{% endfor %}) AS place
    FROM bucketed AS b
    JOIN starts AS s ON s.bucket = b.bucket
) AS r ON r.place = d.place
