-- Reads the baskets' lists. Gives a line for each basket and code.
SELECT basket, unnest(codes) AS code FROM {{ lists }} AS l
