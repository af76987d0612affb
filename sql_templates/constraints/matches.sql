-- Reads the names that the user gave. Gives the items that each stands for.
WITH items AS (SELECT item, CAST(item AS VARCHAR) AS spelling FROM (SELECT DISTINCT item FROM {{ counts }}) AS d)
SELECT i.item, w.name, w.role
FROM items AS i
JOIN {{ names }} AS w ON {{ "lower(w.name) = lower(i.spelling)" if fold else "w.name = i.spelling" }}
UNION ALL
SELECT i.item, w.name, w.role
FROM items AS i
JOIN (SELECT * FROM {{ names }} WHERE prefix IS NOT NULL) AS w
    ON lower(substring(i.spelling, 1, length(w.prefix))) = lower(w.prefix)
