-- Reads the data's items. Gives one with an equals sign, if there is one.
SELECT item FROM {{ counts }} WHERE CAST(item AS VARCHAR) LIKE '%=%' LIMIT 1
