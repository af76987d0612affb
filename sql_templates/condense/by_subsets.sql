-- Reads the itemsets and their subsets. Gives those that are no subset of another{{ " with the same count" if not maximal }}.
SELECT *
FROM {{ itemsets }} AS s
WHERE NOT EXISTS (SELECT 1 FROM {{ subsets }} AS u WHERE u.subset_id = s.id{{ " AND u.n = u.subset_n" if not maximal }})
