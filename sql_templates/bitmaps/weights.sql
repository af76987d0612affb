-- Reads the slots. Gives how many each weight takes in a block.
SELECT weight, max(slot) + 1 AS size
FROM {{ slots }}
GROUP BY weight
ORDER BY weight ASC
