-- Reads a level. Gives, without counting, longer itemsets that must be frequent: a parent with any `pick` of its
-- `among` cheapest extensions, which even together cannot cost it more baskets than it has to spare.
SELECT among, pick, count(*) AS parents
FROM (
    SELECT among, pick,
        row_number() OVER (PARTITION BY parent ORDER BY pick * ln(2.0 * among / pick) DESC) AS best
    FROM (
        SELECT parent, among, least(among, {{ room }}, CASE WHEN lost = 0 THEN among ELSE divide(spare, lost) END) AS pick
        FROM (
            SELECT parent, lost, n + lost - need AS spare, row_number() OVER (PARTITION BY parent ORDER BY lost ASC) AS among
            FROM {{ level }}
        ) AS ranked
    ) AS picks
    WHERE pick > 1
) AS bounds
WHERE best = 1
GROUP BY among, pick
