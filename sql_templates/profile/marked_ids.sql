-- Reads the baskets' keys. Gives how many start with each character that is no digit, the commonest first.
SELECT initial, count(*) AS baskets
FROM (SELECT substring(CAST(key1 AS VARCHAR), 1, 1) AS initial FROM {{ keys }}) AS initials
WHERE initial NOT BETWEEN '0' AND '9'
GROUP BY initial
ORDER BY baskets DESC, initial ASC
