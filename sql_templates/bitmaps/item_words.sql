-- Reads the slots. Gives each item's baskets as bits, a row per block.
{% import "bitmaps/_words.sql" as words %}
SELECT code AS id, grp AS parent, code AS last, block, {{ words.gather(weights, "word", "bits") }}
FROM (
    SELECT c.code, c.grp, s.block, s.word, bit_or(s.bits) AS bits
    FROM (
        SELECT basket, block, {{ words.bit("slot % 63") }} AS bits,
            divide(slot, 63) + CASE weight{% for weight in weights | unique %} WHEN {{ weight }} THEN {{ weights.index(weight) }}{% endfor %} END AS word
        FROM {{ slots }}
    ) AS s
    {% if lines %}
    JOIN {{ lines }} AS l ON l.basket = s.basket
    JOIN {{ codes }} AS c ON c.code = l.code
    {% else %}
    JOIN {{ codes }} AS c ON (s.basket & {{ words.bit("c.code - 1") }}) <> 0
    {% endif %}
    GROUP BY c.code, c.grp, s.block, s.word
) AS packed
GROUP BY code, grp, block
