-- Reads the sample's itemsets and their negative border. Gives those of three or more items, to be counted.
SELECT 2 * id AS id, codes, length, n, spare, spares FROM {{ family }} WHERE length > 2
UNION ALL
SELECT 2 * id + 1 AS id, codes, length, n, spare, spares FROM {{ border }}
