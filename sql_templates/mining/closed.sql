{# Picking closed and maximal itemsets. An itemset's signature, w0, w1, ..., has a bit for each of its items, so a
   superset's signature has all of those bits. #}

{% block by_subsets %}
-- Reads the itemsets and their subsets. Gives those inside no other{{ " of the same count" if not maximal }}.
SELECT *
FROM {{ itemsets }} AS s
WHERE NOT EXISTS (SELECT 1 FROM {{ subsets }} AS u WHERE u.subset_id = s.id{{ " AND u.n = u.subset_n" if not maximal }})
{% endblock %}

{% block fullest %}
-- Reads nodes. Gives each with all of its perfect extensions, its rarest item and its signature.
{% from "mining/_masks.sql" import each %}
{% import "mining/_words.sql" as words %}
WITH fullest AS (
    SELECT id, list_sort(list_concat(codes, perfect), 'ASC') AS codes, length + perfect_count AS length, n
    FROM {{ nodes }}
)
SELECT f.*, m.rarest, {{ each("m.w#", width) }}
FROM fullest AS f
JOIN (
    SELECT id, min(code) AS rarest,
        {{ words.gather(width, "divide(code - 1, %d) %% %d" % (WORD, width), words.bit_of("code")) }}
    FROM (SELECT id, unnest(codes) AS code FROM fullest) AS members
    GROUP BY id
) AS m ON m.id = f.id
{% endblock %}

{% block parts %}
-- Reads itemsets, of whose signatures it takes a part. Gives the pairs of parts in which an inner itemset could lie
-- inside an outer one, which must also hold its rarest item. Dense data has far fewer parts than itemsets.
{% from "mining/_masks.sql" import each %}
{% set picked = each("w# & %d AS part#" % part, width) %}
SELECT a.rarest, {{ each("a.part# AS inner#, b.part# AS outer#", width) }}
FROM (
    SELECT DISTINCT code, {{ each("part#", width) }}
    FROM (SELECT {{ picked }}, unnest(codes) AS code FROM {{ itemsets }}) AS members
) AS b
JOIN (SELECT DISTINCT rarest, {{ picked }} FROM {{ itemsets }}) AS a ON a.rarest = b.code
WHERE {{ each("(a.part# & b.part#) = a.part#", width, " AND ") }}
{% endblock %}

{% block uncovered %}
-- Reads itemsets with signatures. Gives those inside no other{{ " of the same count" if not parts }}.
{% from "mining/_masks.sql" import each %}
SELECT s.*
FROM {{ itemsets }} AS s
LEFT JOIN (
    SELECT DISTINCT p.inner_id
    FROM (
        SELECT a.id AS inner_id, b.id AS outer_id
        {% if parts %}
        FROM {{ parts }} AS h
        JOIN {{ itemsets }} AS a ON a.rarest = h.rarest AND {{ each("(a.w# & %d) = h.inner#" % part, width, " AND ") }}
        JOIN {{ itemsets }} AS b ON {{ each("(b.w# & %d) = h.outer#" % part, width, " AND ") }}
        {% else %}
        FROM (SELECT id, length, n, {{ each("w#", width) }}, unnest(codes) AS code FROM {{ itemsets }} AS s) AS b
        JOIN {{ itemsets }} AS a ON b.code = a.rarest AND b.n = a.n
        {% endif %}
        WHERE b.length > a.length AND {{ each("(a.w# & b.w#) = a.w#", width, " AND ") }}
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

{% block together %}
-- Reads the closed or maximal itemsets of different groups. Gives them all.
{% for part in parts %}
{{ "UNION ALL " if not loop.first }}SELECT codes, length, n FROM {{ part }}
{% endfor %}
{% endblock %}
