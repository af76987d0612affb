-- Reads itemsets. Gives one that is absent though it is one item short of another. If none is, no subset is absent.
SELECT s.codes
FROM (
    SELECT list_filter(codes, lambda code: code <> dropped) AS codes
    FROM (SELECT codes, unnest(codes) AS dropped FROM {{ itemsets }} WHERE len(codes) > 1)
) AS s
ANTI JOIN {{ itemsets }} AS i ON i.codes = s.codes
ORDER BY len(s.codes), s.codes
LIMIT 1
