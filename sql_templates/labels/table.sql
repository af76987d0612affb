-- Reads a table of names. Gives its rows for the items that occur.
SELECT i.item, CAST(t.{{ label | name }} AS VARCHAR) AS label
FROM (SELECT DISTINCT item FROM {{ counts }}) AS i
JOIN {{ table.rows }} AS t
    ON {{ "lower" if fold }}(CAST(t.{{ table.key | name }} AS VARCHAR)) = {{ "lower" if fold }}(CAST(i.item AS VARCHAR))
