-- Reads a level. Gives one row: the itemsets that go on, the candidates that they make, and the most siblings.
SELECT coalesce(sum(size), 0) AS live, coalesce(sum(divide(size * (size - 1), 2)), 0) AS candidates,
    coalesce(max(size), 0) AS widest
FROM (SELECT count(*) AS size FROM {{ level }}{{ " WHERE lost > 0" if aside }} GROUP BY parent) AS families
