-- Projection. Reads pairs and their baskets' slots. Gives each pair's baskets as bits, a row per block.
-- Each first item numbers only its own baskets, which keeps the words few and full.
{% import "bitmaps/_words.sql" as words %}
{% set width = weights | length %}
SELECT p.id, p.parent, p.last, {{ "w.block * %d + %d AS block" % (shards, shard) if shards > 1 else "w.block" }}, {{ words.names(weights, "w") }}
FROM (
    SELECT id, block, {{ words.gather(weights, "word", "bits") }}
    FROM (
        SELECT id, divide(slot, {{ 63 * width }}) AS block, divide(slot, 63) % {{ width }} AS word, {{ words.bit("slot % 63") }} AS bits
        FROM {{ hits }} AS hits
    ) AS placed
    GROUP BY id, block
) AS w
JOIN {{ pairs }} AS p ON p.id = w.id
