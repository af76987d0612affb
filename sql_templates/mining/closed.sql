{# Closed and maximal itemsets. #}

{% block by_subsets %}
-- Reads the itemsets and their subsets. Gives those that are no subset of another{{ " with the same count" if not maximal }}.
SELECT *
FROM {{ itemsets }} AS s
WHERE NOT EXISTS (SELECT 1 FROM {{ subsets }} AS u WHERE u.subset_id = s.id{{ " AND u.n = u.subset_n" if not maximal }})
{% endblock %}

{% block fullest %}
-- Reads nodes. Gives each with all of its perfect extensions, and a signature that every superset's covers.
{% import "mining/_words.sql" as words %}
WITH fullest AS (
    SELECT id, list_sort(list_concat(codes, perfect), 'ASC') AS codes, length + perfect_count AS length, n FROM {{ nodes }}
)
SELECT f.*, m.rarest, {{ words.names(width, "m") }}
FROM fullest AS f
JOIN (
    SELECT id, min(code) AS rarest, {{ words.gather(width, "divide(code - 1, %d) %% %d" % (WORD, width), words.bit_of("code")) }}
    FROM (SELECT id, unnest(codes) AS code FROM fullest) AS members
    GROUP BY id
) AS m ON m.id = f.id
{% endblock %}

{% block uncovered %}
-- Reads itemsets with signatures. Gives those inside no other{{ " of the same count" if same_count }}.
{% import "mining/_words.sql" as words %}
SELECT s.*
FROM {{ itemsets }} AS s
LEFT JOIN (
    SELECT DISTINCT p.inner_id
    FROM (
        SELECT a.id AS inner_id, b.id AS outer_id
        FROM (SELECT id, length, n, {{ words.names(width, "s") }}, unnest(codes) AS code FROM {{ itemsets }} AS s) AS b
        JOIN {{ itemsets }} AS a ON b.code = a.rarest{{ " AND b.n = a.n" if same_count }}
        WHERE b.length > a.length{% for i in range(width) %} AND (a.w{{ i }} & b.w{{ i }}) = a.w{{ i }}{% endfor +%}
    ) AS p
    {% if not exact %}
    -- With so many items, two can share a bit of the signature.
    JOIN {{ itemsets }} AS i ON i.id = p.inner_id
    JOIN {{ itemsets }} AS o ON o.id = p.outer_id AND list_has_all(o.codes, i.codes)
    {% endif %}
) AS covered ON covered.inner_id = s.id
WHERE covered.inner_id IS NULL
{% endblock %}

{% block nodes %}
-- Reads itemsets with signatures. Gives them as nodes.
{% from "mining/_nodes.sql" import no_perfect_extensions %}
SELECT id, codes, length, n, {{ no_perfect_extensions("codes") }}
FROM {{ itemsets }}
{% endblock %}
