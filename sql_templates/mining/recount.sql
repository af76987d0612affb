{# Counting a given family of itemsets. #}

{% block counts %}
-- Reads itemsets and their words. Gives every itemset with its count, zeros included.
{% from "mining/_masks.sql" import size %}
SELECT s.id, s.codes, s.length, CAST(coalesce(c.n, 0) AS BIGINT) AS n, s.perfect, s.perfect_count
FROM {{ itemsets }} AS s
LEFT JOIN (
    SELECT id, sum({{ size("w.w", columns) }}) AS n FROM {{ covers }} AS w GROUP BY id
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
-- Reads itemsets, and {{ "their words in each cell" if covers else "the baskets' lists" }}.
-- Gives each itemset's count in each cell where it has any.
{% from "mining/_pairs.sql" import pairs_of %}
{% set lows %}
SELECT k.cell, unnest(l.codes) AS low, l.codes FROM {{ lists }} AS l JOIN {{ cells }} AS k ON k.basket = l.basket
{% endset %}
{% if covers %}
SELECT id, cell, CAST(sum(bit_count(w0)) AS BIGINT) AS n FROM {{ covers }} AS w GROUP BY id, cell
{% else %}
SELECT m.id, h.cell, count(*) AS n
FROM ({{ pairs_of(lows, radix, carried=", cell") }}) AS h
JOIN {{ members }} AS m ON m.parent * {{ radix }} + m.last = h.pair
GROUP BY m.id, h.cell
{% endif %}
UNION ALL
SELECT s.id, l.cell, count(*) AS n
FROM ({{ lows }}) AS l
JOIN (SELECT id, list_extract(codes, 1) AS code FROM {{ itemsets }} AS s WHERE length = 1) AS s ON s.code = l.low
GROUP BY s.id, l.cell
{% endblock %}
