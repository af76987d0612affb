-- Reads the rules' segments. Gives how many have no basket in the new data.
SELECT count(*) AS lacking FROM {{ groups }} WHERE baskets = 0
