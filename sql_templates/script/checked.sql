-- Reads the result. Gives it, unless the check before it failed.
SELECT r.* FROM {{ rows }} AS r CROSS JOIN {{ checked }} AS c
