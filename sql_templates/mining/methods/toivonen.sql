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
