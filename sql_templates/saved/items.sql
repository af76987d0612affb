-- Reads saved rules. Gives their items.
SELECT DISTINCT CAST(item AS VARCHAR) AS item
FROM (SELECT unnest(list_concat(antecedent, consequent)) AS item FROM {{ rules }}) AS m
