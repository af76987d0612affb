{# Counting a given family of itemsets. #}

{% block members %}
-- Reads itemsets. Gives each item but the first, as the pair that it makes with the first.
SELECT id, length, parent, last
FROM (SELECT id, length, list_extract(codes, 1) AS parent, unnest(codes) AS last FROM {{ itemsets }}) AS m
WHERE last <> parent
{% endblock %}

{% block pairs %}
-- Reads the members of itemsets. Gives the distinct pairs among them.
SELECT row_number() OVER () AS id, parent, last
FROM (SELECT DISTINCT parent, last FROM {{ members }}) AS pairs
{% endblock %}

{% block counts %}
-- Reads itemsets, and the words of their pairs. Gives every itemset with its count, zeros included.
{% import "mining/_words.sql" as words %}
SELECT s.id, s.codes, s.length, CAST(coalesce(c.n, 0) AS BIGINT) AS n, s.perfect, s.perfect_count
FROM {{ itemsets }} AS s
LEFT JOIN (
    SELECT id, sum({{ words.baskets(columns, "w") }}) AS n
    FROM (
        SELECT m.id{% for i in range(columns) %}, bit_and(w.w{{ i }}) AS w{{ i }}{% endfor +%}
        FROM {{ members }} AS m
        JOIN {{ pair_words }} AS w ON w.parent = m.parent AND w.last = m.last
        GROUP BY m.id, w.block
        HAVING count(*) = min(m.length) - 1
    ) AS w
    GROUP BY id
    UNION ALL
    SELECT s.id, l.n
    FROM {{ itemsets }} AS s
    JOIN (SELECT code, count(*) AS n FROM {{ lines }} AS l GROUP BY code) AS l ON l.code = list_extract(s.codes, 1)
    WHERE s.length = 1
) AS c ON c.id = s.id
{% endblock %}

{% block longest %}
-- Reads the members of itemsets. Gives the length of the longest.
SELECT max(length) AS longest FROM {{ members }}
{% endblock %}

{% block by_cell %}
-- Reads itemsets, and {{ "the words of their pairs in each cell" if pair_words else "the baskets' lists" }}. Gives each itemset's count in each cell where it has any.
{% if not pair_words %}
SELECT m.id, h.cell, count(*) AS n
FROM (
    SELECT cell, low, unnest(codes) AS high
    FROM (SELECT k.cell, unnest(l.codes) AS low, l.codes FROM {{ lists }} AS l JOIN {{ cells }} AS k ON k.basket = l.basket) AS lows
) AS h
JOIN {{ members }} AS m ON m.parent * {{ radix }} + m.last = h.low * {{ radix }} + h.high
WHERE h.high > h.low
GROUP BY m.id, h.cell
{% else %}
SELECT id, cell, CAST(sum(bit_count(w0)) AS BIGINT) AS n
FROM (
    SELECT m.id, w.cell, w.w0
    FROM {{ members }} AS m
    JOIN {{ pair_words }} AS w ON w.parent = m.parent AND w.last = m.last
    WHERE m.length = 2
    UNION ALL
    SELECT m.id, w.cell, bit_and(w.w0) AS w0
    FROM {{ members }} AS m
    JOIN {{ pair_words }} AS w ON w.parent = m.parent AND w.last = m.last
    WHERE m.length > 2
    GROUP BY m.id, w.cell, w.block
    HAVING count(*) = min(m.length) - 1 AND bit_and(w.w0) <> 0
) AS w
GROUP BY id, cell
{% endif %}
UNION ALL
SELECT s.id, l.cell, count(*) AS n
FROM (SELECT cell, unnest(codes) AS code FROM {{ lists }} AS l JOIN {{ cells }} AS k ON k.basket = l.basket) AS l
JOIN (SELECT id, list_extract(codes, 1) AS code FROM {{ itemsets }} AS s WHERE length = 1) AS s ON s.code = l.code
GROUP BY s.id, l.cell
{% endblock %}
