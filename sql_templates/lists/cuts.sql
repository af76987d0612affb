-- Reads the rows. Gives the baskets at which to cut them into {{ shards }} shards of about one size, from a sample.
SELECT DISTINCT min(basket) AS basket
FROM (
    SELECT basket, ntile({{ shards }}) OVER (ORDER BY basket ASC) AS shard
    FROM {{ rows }} AS r
    WHERE hash(basket) % {{ one_in }} = 0
) AS sampled
WHERE shard > 1
GROUP BY shard
