-- Projection. Reads pairs and the basket lines. Gives each pair's baskets as bits, a row per block.
-- Each first item numbers only its own baskets, which keeps the words few and full.
{% import "bitmaps/_words.sql" as words %}
{% set width = weights | length %}
SELECT s.id, s.parent, s.last, a.block, {{ words.gather(weights, "a.word", "a.bits") }}
FROM (
    SELECT basket, code, divide(slot, {{ 63 * width }}) AS block, divide(slot, 63) % {{ width }} AS word,
        {{ words.bit("slot % 63") }} AS bits
    FROM (
        SELECT basket, code, CAST(row_number() OVER (PARTITION BY code ORDER BY basket) - 1 AS INTEGER) AS slot
        FROM {{ lines }}
        WHERE code IN (SELECT parent FROM {{ pairs }})
    ) AS numbered
) AS a
JOIN (SELECT basket, code FROM {{ lines }} WHERE code IN (SELECT last FROM {{ pairs }})) AS b
    ON b.basket = a.basket AND b.code > a.code
JOIN {{ pairs }} AS s ON s.parent * {{ radix }} + s.last = a.code * {{ radix }} + b.code
GROUP BY s.id, s.parent, s.last, a.block
