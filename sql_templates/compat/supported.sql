-- Reads splits. Gives up to `limit` of those that meet a threshold on support.
SELECT * FROM {{ splits }}
WHERE support >= {{ threshold | double }}
LIMIT {{ limit }}
