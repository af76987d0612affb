-- Reads the baskets that hold each itemset. Gives how many customers they belong to.
SELECT h.id, count(DISTINCT b.customer) AS customers
FROM {{ holders }} AS h
JOIN (SELECT DISTINCT basket, customer FROM {{ rows }} AS r) AS b ON b.basket = h.basket
GROUP BY h.id
