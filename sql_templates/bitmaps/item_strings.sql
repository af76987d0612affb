-- Reads the slots. Gives each item's baskets as a string of bits for each weight, a row per block.
{% import "bitmaps/_words.sql" as words %}
SELECT c.code AS id, c.grp AS parent, c.code AS last, s.block
    {% for weight, size in sizes %}
    , coalesce(
        bitstring_agg(s.slot, 0, {{ size - 1 }}){{ " FILTER (s.weight = %d)" % weight if loop.length > 1 }}, bitstring('0', {{ size }})
    ) AS w{{ loop.index0 }}
    {% endfor %}
FROM {{ slots }} AS s
{{ words.holding(lines, codes) }}
GROUP BY c.code, c.grp, s.block
