-- Reads a column of text; gives a value that would not come back unchanged from the type, if there is one.
SELECT {{ cell }}
FROM {{ rows }}
WHERE CAST(TRY_CAST({{ cell }} AS {{ kind }}) AS VARCHAR) IS DISTINCT FROM {{ cell }}
LIMIT 1
