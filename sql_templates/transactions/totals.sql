-- Reads the groups. Gives one row: all their baskets, the largest group, and the range of their thresholds.
SELECT coalesce(sum(baskets), 0) AS baskets, coalesce(max(baskets), 0) AS largest,
    coalesce(min(need), 1) AS least_need, coalesce(max(need), 1) AS most_need
FROM {{ groups }}
