-- Reads pairs. Gives the mean and the highest count of a first item; and for the pairs in a candidate, the mean count of
-- a pair and of its first item.
SELECT avg(CAST(n + lost AS DOUBLE)) AS mean, max(n + lost) AS most,
    sum(CAST(n AS DOUBLE) * family) / sum(CAST(family AS DOUBLE)) AS pair_count,
    sum(CAST(n + lost AS DOUBLE) * family) / sum(CAST(family AS DOUBLE)) AS first_count
FROM {{ pairs }}
