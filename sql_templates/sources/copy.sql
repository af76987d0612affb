-- Reads a subquery that may be costly or may change; gives its rows, once.
SELECT * FROM {{ rows }} AS copied
