-- Reads a table about items. Gives it with the name that the data's file gives each code in place of that code.
SELECT t.* REPLACE (coalesce(a.name, CAST(t.{{ key | name }} AS VARCHAR)) AS {{ key | name }})
FROM {{ rows }} AS t
LEFT JOIN {{ names }} AS a ON a.code = CAST(t.{{ key | name }} AS VARCHAR)
