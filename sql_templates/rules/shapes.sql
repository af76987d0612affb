-- Reads the selected itemsets. Gives how many have each length and number of possible consequent items.
SELECT length, open, count(*) AS itemsets FROM {{ selected }} GROUP BY length, open
