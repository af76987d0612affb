-- Reads the names that the user gave. Gives those that stand for no item.
SELECT DISTINCT name FROM {{ names }} WHERE name NOT IN (SELECT name FROM {{ matches }})
