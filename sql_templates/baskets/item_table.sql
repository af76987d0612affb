-- Reads a table about items. Where the data's file declares a name for a code, gives that name in place of the code.
SELECT t.* REPLACE (coalesce(a.name, CAST(t.{{ key | name }} AS VARCHAR)) AS {{ key | name }})
FROM {{ rows }} AS t
LEFT JOIN {{ names }} AS a ON a.code = CAST(t.{{ key | name }} AS VARCHAR)
