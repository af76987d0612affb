-- Reads a table. Gives all of it.
SELECT * FROM {{ table }}
