-- Reads unions of siblings, and their subsets in the family. Gives those that have every subset there.
SELECT * FROM {{ joined }}
WHERE id IN (SELECT id FROM {{ subsets }} AS s GROUP BY id HAVING count(*) = min(length))
