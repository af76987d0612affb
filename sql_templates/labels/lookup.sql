-- Reads the names that the user gave. Gives the items that carry them as a label, where they are no item themselves.
SELECT DISTINCT w.name, CAST(l.item AS VARCHAR) AS item
FROM {{ names }} AS w
JOIN {{ labels }} AS l ON lower(trim(l.label)) = lower(trim(w.name))
WHERE w.name NOT IN (SELECT CAST(i.item AS VARCHAR) FROM {{ items }} AS i)
