-- Reads a level whose words are no longer needed. Gives the rest of it.
SELECT id, parent, last, n, lost
FROM {{ level }}
