-- Reads items with their ancestors. Gives those pairs as codes, the lower first.
SELECT DISTINCT least(a.code, b.code) AS low, greatest(a.code, b.code) AS high
FROM {{ kin }} AS k
JOIN {{ codes }} AS a ON a.item = k.item
JOIN {{ codes }} AS b ON b.item = k.ancestor AND b.grp = a.grp
