-- Reads the slots. Gives the words that each weight takes in a block.
SELECT weight, divide(max(slot), 63) + 1 AS words
FROM {{ slots }}
GROUP BY weight
ORDER BY weight ASC
