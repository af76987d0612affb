-- Reads itemsets. Gives each item but the first, as the pair that it makes with the first.
SELECT id, length, parent, last
FROM (SELECT id, length, list_extract(codes, 1) AS parent, unnest(codes) AS last FROM {{ itemsets }}) AS m
WHERE last <> parent
