-- Reads the members of itemsets. Gives the distinct pairs among them.
SELECT row_number() OVER () AS id, parent, last
FROM (SELECT DISTINCT parent, last FROM {{ members }}) AS pairs
