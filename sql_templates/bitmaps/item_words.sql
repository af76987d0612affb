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
    {{ words.holding(lines, codes) | indent(4) }}
    GROUP BY c.code, c.grp, s.block, s.word
) AS packed
GROUP BY code, grp, block
