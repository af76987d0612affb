-- Reads the items' row counts. Gives the commonest items as text.
SELECT CAST(item AS VARCHAR) AS spelling FROM {{ counts }} GROUP BY item ORDER BY sum(n) DESC LIMIT {{ most }}
