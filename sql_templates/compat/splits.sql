-- Reads itemsets. Gives every way to split one into two sides, the bits of `mask` picking the antecedent's items.
SELECT id, support, mask,
    list_filter(codes, lambda code, place: (mask >> (place - 1)) & 1 = 1) AS antecedent,
    list_filter(codes, lambda code, place: (mask >> (place - 1)) & 1 = 0) AS consequent
FROM (SELECT *, unnest(range(1, (CAST(1 AS BIGINT) << len(codes)) - 1)) AS mask FROM {{ itemsets }})
