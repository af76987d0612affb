{# Toivonen's negative border. #}

{% block groups %}
-- Reads baskets. Gives how many each group has, and its threshold in all the data.
SELECT b.group_id, count(*) AS baskets, min(g.min_count) AS min_count
FROM {{ baskets }} AS b
JOIN {{ groups }} AS g ON g.group_id = b.group_id
GROUP BY b.group_id
{% endblock %}

{% block joined %}
-- Reads a family of itemsets. Gives the unions of two siblings, from three items up, that are not yet known.
{% from "mining/_nodes.sql" import no_perfect_extensions %}
WITH members AS (
    SELECT codes, length, list_slice(codes, 1, length - 1) AS prefix, list_extract(codes, length) AS last
    FROM {{ family }}
    WHERE length BETWEEN 2 AND {{ longest - 1 }}
)
SELECT row_number() OVER () AS id, codes, length, 0 AS n, {{ no_perfect_extensions("codes") }}
FROM (
    SELECT list_append(a.codes, b.last) AS codes, a.length + 1 AS length
    FROM members AS a
    JOIN members AS b ON b.prefix = a.prefix AND b.last > a.last
) AS j
WHERE NOT EXISTS (SELECT 1 FROM {{ known }} AS k WHERE k.codes = j.codes)
LIMIT {{ most }}
{% endblock %}

{% block border %}
-- Reads unions of siblings, and their subsets in the family. Gives those that have every subset there.
SELECT * FROM {{ joined }}
WHERE id IN (SELECT id FROM {{ subsets }} AS s GROUP BY id HAVING count(*) = min(length))
{% endblock %}

{% block asked %}
-- Reads the sample's itemsets and their negative border. Gives those of three or more items, to be counted.
SELECT 2 * id AS id, codes, length, n, perfect, perfect_count FROM {{ family }} WHERE length > 2
UNION ALL
SELECT 2 * id + 1 AS id, codes, length, n, perfect, perfect_count FROM {{ border }}
{% endblock %}

{% block frequent %}
-- Reads the itemsets counted in each round. Gives the frequent ones.
SELECT s.id * {{ counts | length }} + s.part AS id, s.codes, s.length, s.n, s.perfect, s.perfect_count
FROM (
    {% for part in counts %}
    {{ "UNION ALL " if not loop.first }}SELECT *, {{ loop.index0 }} AS part FROM {{ part }}
    {% endfor %}
) AS s
JOIN {{ codes }} AS c ON c.code = list_extract(s.codes, 1)
WHERE s.n >= c.min_count
{% endblock %}

{% block baskets %}
-- Reads the rows. Gives each basket once.
SELECT basket, min(group_id) AS group_id FROM {{ rows }} AS r GROUP BY basket
{% endblock %}

{% block draws %}
-- Reads the baskets. Gives {{ size }} uniform draws from them, with replacement.
-- Baskets are ranked by the user's keys, so that a seed always picks the same ones.
-- They are first dealt into buckets, which can be sorted in parallel.
WITH bucketed AS (
    {% if keys %}
    SELECT k.*, CAST(hash(k.key1) % 256 AS INTEGER) AS bucket
    FROM {{ keys }} AS k JOIN {{ baskets }} AS b ON b.basket = k.basket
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
    SELECT i AS draw, CAST(hash(i + {{ start }}) % {{ baskets.rows }} AS BIGINT) + 1 AS place
    FROM range({{ size }}) AS t(i)
) AS d
JOIN (
    SELECT b.basket, b.group_id,
        s.earlier + row_number() OVER (PARTITION BY b.bucket ORDER BY b.{{ order | join(" ASC, b.") }} ASC) AS place
    FROM bucketed AS b
    JOIN starts AS s ON s.bucket = b.bucket
) AS r ON r.place = d.place
{% endblock %}

{% block rows %}
-- Reads the draws and the rows. Gives each drawn basket's rows, under the draw's id.
SELECT d.draw AS basket, d.group_id, r.code AS item
FROM {{ rows }} AS r
JOIN {{ draws }} AS d ON d.basket = r.basket
{% endblock %}
