-- Reads pairs, the baskets' lists and their slots. Gives a row for each basket of each pair.
{% import "bitmaps/_words.sql" as words %}
SELECT s.*, a.slot
FROM {{ slots }} AS a
JOIN (SELECT *, {{ words.bit("last % 63") }} AS bits FROM {{ pairs }} WHERE last > {{ tail }}) AS s ON s.parent = a.code
WHERE (a.head & s.bits) <> 0
UNION ALL
SELECT s.*, 0 AS bits, h.slot
FROM (SELECT a.code, a.slot, unnest(l.codes) AS other FROM {{ slots }} AS a JOIN {{ lists }} AS l ON l.basket = a.basket) AS h
JOIN {{ pairs }} AS s ON s.parent * {{ radix }} + s.last = h.code * {{ radix }} + h.other AND s.last <= {{ tail }}
WHERE h.other > h.code AND h.other <= {{ tail }}
