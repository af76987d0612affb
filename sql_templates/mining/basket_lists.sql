{# Each basket as one row; and projection, which turns those into words. #}

{% block gather %}
-- Reads the coded rows. Gives each basket{{ " of one shard" if low is not none or high is not none }} as one row: the set of its codes, and their marks.
-- Where every row sets a bit of its own, there is no repeat to remove.
{% from "mining/_words.sql" import marks %}
SELECT basket, head, even, odd,
    {% if sorted %}
    codes
    {% else %}
    CASE WHEN size = CAST(bit_count(head) AS INTEGER) + bit_count(even) + bit_count(odd) THEN codes ELSE list_distinct(codes) END AS codes
    {% endif %}
FROM (
    SELECT r.basket, bit_or(b.head) AS head, bit_or(b.even) AS even, bit_or(b.odd) AS odd,
        {% if sorted %}
        array_agg(DISTINCT r.code ORDER BY r.code ASC) AS codes
        {% else %}
        array_agg(r.code) AS codes, count(*) AS size
        {% endif %}
    FROM {{ rows }} AS r
    JOIN (SELECT code, {{ marks("code", tail) }} FROM {{ codes }}) AS b ON b.code = r.code
    {% for operator, bound in ((">=", low), ("<", high)) if bound is not none %}
    {{ "WHERE" if loop.first else "    AND" }} r.basket {{ operator }} {{ bound }}
    {% endfor %}
    GROUP BY r.basket
) AS gathered
{% endblock %}

{% block lines %}
-- Reads the baskets' lists. Gives a line for each basket and code.
SELECT basket, unnest(codes) AS code FROM {{ lists }} AS l
{% endblock %}

{% block partners %}
-- Reads pairs. Gives each first item's partners as marks, and the number of them that share a mark with another.
{% from "mining/_words.sql" import marks %}
SELECT code, head, even, odd, size - bit_count(head) - bit_count(even) - bit_count(odd) AS hidden
FROM (
    SELECT parent AS code, count(*) AS size, bit_or(head) AS head, bit_or(even) AS even, bit_or(odd) AS odd
    FROM (SELECT parent, {{ marks("last", tail) }} FROM {{ pairs }}) AS marked
    GROUP BY parent
) AS partners
{% endblock %}

{% block slots %}
-- Reads pairs and the baskets' lists. Numbers, from 0, the baskets of each first item that may hold {{ least }} of its pairs.
{% set cell = ", cell" if cells else "" %}
-- The basket is named only where its list will have to be read.
SELECT CASE WHEN in_tail > 0 THEN basket END AS basket, head, code{{ cell }},
    CAST(row_number() OVER (PARTITION BY code{{ cell }}) - 1 AS INTEGER) AS slot
FROM (
    SELECT l.basket, l.code{{ cell }}, l.head & p.head AS head, p.hidden,
        CAST(bit_count(l.even & p.even) AS INTEGER) + bit_count(l.odd & p.odd) AS in_tail
    FROM (SELECT basket, head, even, odd{{ cell }}, unnest(codes) AS code FROM {{ lists }}{{ " JOIN %s USING (basket)" % cells if cells }}) AS l
    JOIN {{ partners }} AS p ON p.code = l.code
    {{ fence() }}
) AS marked
WHERE bit_count(head) + in_tail + in_tail * hidden >= {{ least }}
{% endblock %}

{% block hits %}
-- Reads pairs, the baskets' lists and their slots. Gives a row for each basket of each pair.
{% import "mining/_words.sql" as words %}
{% set cell = ", cell" if cells else "" %}
SELECT s.*, a.slot{{ cell }}
FROM {{ slots }} AS a
JOIN (SELECT *, {{ words.bit_of("last") }} AS bits FROM {{ pairs }} WHERE last > {{ tail }}) AS s ON s.parent = a.code
WHERE (a.head & s.bits) <> 0
UNION ALL
SELECT s.*, 0 AS bits, h.slot{{ cell }}
FROM (SELECT a.code, a.slot{{ cell }}, unnest(l.codes) AS other FROM {{ slots }} AS a JOIN {{ lists }} AS l ON l.basket = a.basket) AS h
JOIN {{ pairs }} AS s ON s.parent * {{ radix }} + s.last = h.code * {{ radix }} + h.other AND s.last <= {{ tail }}
WHERE h.other > h.code AND h.other <= {{ tail }}
{% endblock %}

{% block words %}
-- Projection. Reads pairs and their baskets' slots. Gives each pair's baskets as bits, a row per block.
-- Each first item numbers only its own baskets, which keeps the words few and full.
{% import "mining/_words.sql" as words %}
{% set cell = ", cell" if cells else "" %}
SELECT p.id, p.parent, p.last{{ cell }}, {{ "w.block * %d + %d AS block" % (shards, shard) if shards > 1 else "w.block" }}, {{ words.names(columns, "w") }}
FROM (
    SELECT id{{ cell }}, block, {{ words.gather(columns, "word", "bits") }}
    FROM (
        SELECT id{{ cell }}, divide(slot, {{ WORD * columns }}) AS block, divide(slot, {{ WORD }}) % {{ columns }} AS word, {{ words.bit_of("slot") }} AS bits
        FROM {{ hits }} AS hits
    ) AS placed
    GROUP BY id{{ cell }}, block
) AS w
JOIN {{ pairs }} AS p ON p.id = w.id
{% endblock %}

{% block strings %}
-- Projection. Reads pairs and their baskets' slots. Gives each pair with its baskets as one string of bits, as long as
-- its first item needs. An aggregate's size is fixed, so the least of a few that will do is cut down.
SELECT p.*, CAST(CAST(w.bits AS BLOB)[1:f.bytes] AS BIT) AS w0
FROM (
    SELECT id, coalesce(
        {% for size in sizes %}
        bitstring_agg(CASE WHEN n + lost BETWEEN {{ 1 if loop.first else loop.previtem + 1 }} AND {{ size }} THEN slot END, 0, {{ size - 1 }}){{ "," if not loop.last }}
        {% endfor %}
    ) AS bits
    FROM {{ hits }} AS hits
    GROUP BY id
) AS w
JOIN {{ pairs }} AS p ON p.id = w.id
JOIN (SELECT code, max(slot) // 8 + 1 AS bytes FROM {{ slots }} GROUP BY code) AS f ON f.code = p.parent
{% endblock %}
