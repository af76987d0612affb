-- Reads itemsets (id, support) and their members (id, code). Gives each with its sorted codes. Runs only in DuckDB.
SELECT s.id, s.support, list_sort(array_agg(m.code)) AS codes
FROM {{ supports }} AS s
JOIN {{ members }} AS m ON m.id = s.id
GROUP BY s.id, s.support
