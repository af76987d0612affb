-- Reads the baskets that hold each itemset. Gives how many customers they belong to, and how many belong to none.
SELECT h.id, count(DISTINCT b.customer) AS customers, count(CASE WHEN b.known = 0 THEN 1 END) AS without_customer
FROM {{ holders }} AS h
JOIN (
    SELECT basket, customer, count(customer) OVER (PARTITION BY basket) AS known
    FROM (
        SELECT DISTINCT basket, CASE WHEN trim(CAST(customer AS VARCHAR)) NOT IN ('', 'nan', 'NaN') THEN customer END AS customer
        FROM {{ rows }} AS r
    ) AS owners
) AS b ON b.basket = h.basket
GROUP BY h.id
