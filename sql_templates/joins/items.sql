-- Pass 1. Reads the basket lines. Gives the frequent items.
-- In every level `parent` is the itemset less its `last` item, and `lost` is the baskets that this item cost it.
SELECT c.code AS id, c.grp AS parent, c.code AS last, s.n, c.baskets - s.n AS lost, c.need, c.code AS item1
FROM (SELECT code, count(*) AS n FROM {{ lines }} AS l GROUP BY code HAVING count(*) >= {{ need }}) AS s
JOIN {{ codes }} AS c ON c.code = s.code
WHERE s.n >= c.need
