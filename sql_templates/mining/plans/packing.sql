{# Giving every basket a bit, once. #}

{% block patterns %}
-- Reads the coded rows of at most {{ WORD }} items. Gives each distinct basket once, as a mask, with its number of copies.
{% import "mining/_words.sql" as words %}
SELECT basket, count(*) AS copies
FROM (SELECT bit_or({{ words.bit("r.code - 1") }}) AS basket FROM {{ rows }} AS r GROUP BY r.basket) AS masks
GROUP BY basket
{% endblock %}

{% block slots %}
-- Reads the baskets. Gives each a block, and a slot among those of its weight there.
{% import "mining/_words.sql" as words %}
SELECT basket, weight, block, row_number() OVER (PARTITION BY group_id, weight, block ORDER BY basket) - 1 AS slot
FROM (
    SELECT *, CAST(hash(basket) % {{ blocks }} AS INTEGER) AS block
    FROM (
        {% if patterns %}
        -- Copies are split into powers of two, so that a few weights serve all.
        SELECT p.basket, 0 AS group_id, {{ words.bit("t.i") }} AS weight
        FROM {{ patterns }} AS p
        JOIN range({{ powers }}) AS t(i) ON (p.copies & {{ words.bit("t.i") }}) <> 0
        {% else %}
        SELECT l.basket, c.group_id, 1 AS weight
        FROM {{ lists }} AS l
        JOIN {{ codes }} AS c ON c.code = list_extract(l.codes, 1)
        {% endif %}
    ) AS weighted
) AS placed
{% endblock %}

{% block item_strings %}
-- Reads the slots. Gives each item's baskets as a string of bits for each weight, a row per block.
{% import "mining/_words.sql" as words %}
SELECT c.code AS id, c.group_id AS parent, c.code AS last, s.block
    {% for weight, size in sizes %}
    , coalesce(
        bitstring_agg(s.slot, 0, {{ size - 1 }}){{ " FILTER (s.weight = %d)" % weight if loop.length > 1 }}, bitstring('0', {{ size }})
    ) AS w{{ loop.index0 }}
    {% endfor %}
FROM {{ slots }} AS s
{{ words.holding(lines, codes) }}
GROUP BY c.code, c.group_id, s.block
{% endblock %}

{% block item_words %}
-- Reads the slots. Gives each item's baskets as bits, a row per block.
{% import "mining/_words.sql" as words %}
SELECT code AS id, group_id AS parent, code AS last, block, {{ words.gather(weights, "word", "bits") }}
FROM (
    SELECT c.code, c.group_id, s.block, s.word, bit_or(s.bits) AS bits
    FROM (
        SELECT basket, block, {{ words.bit_of("slot") }} AS bits,
            divide(slot, {{ WORD }}) + CASE weight{% for weight in weights | unique %} WHEN {{ weight }} THEN {{ weights.index(weight) }}{% endfor %} END AS word
        FROM {{ slots }}
    ) AS s
    {{ words.holding(lines, codes) | indent(4) }}
    GROUP BY c.code, c.group_id, s.block, s.word
) AS packed
GROUP BY code, group_id, block
{% endblock %}

{% block items %}
-- Pass 1. Reads the items' words. Gives the frequent items, with their words where one row holds them all.
{% import "mining/_words.sql" as words %}
SELECT c.code AS id, c.group_id AS parent, c.code AS last, s.n, c.baskets - s.n AS lost, c.min_count
    {{- ", " ~ words.names(weights, "w") if whole }}
FROM (
    SELECT id, CAST(sum({{ words.baskets(weights, "w") }}) AS BIGINT) AS n FROM {{ item_words }} AS w GROUP BY id
) AS s
JOIN {{ codes }} AS c ON c.code = s.id
{% if whole %}
JOIN {{ item_words }} AS w ON w.id = s.id
{% endif %}
WHERE s.n >= c.min_count
{% endblock %}
