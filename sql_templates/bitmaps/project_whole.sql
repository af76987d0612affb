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
