-- Reads the groups. Fails if there is no basket, so that an empty source cannot empty the table.
SELECT CASE WHEN baskets = 0 THEN {{ failure | native }} ELSE 1 END AS checked
FROM (SELECT coalesce(sum(baskets), 0) AS baskets FROM {{ groups }}) AS all_groups
