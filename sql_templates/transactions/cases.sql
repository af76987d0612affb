-- Reads the items. Gives a few pairs that differ only by letter case.
SELECT min(item) AS one, max(item) AS other
FROM {{ counts }}
GROUP BY lower(item)
HAVING min(item) <> max(item)
ORDER BY sum(n) DESC, min(item) ASC
LIMIT 3
