-- Reads the items and their categories. Gives one row: the items that have none, and all items.
SELECT count(*) - count(p.level0) AS missing, count(*) AS items
FROM (SELECT DISTINCT CAST(item AS VARCHAR) AS item FROM {{ counts }}) AS i
LEFT JOIN (SELECT DISTINCT level0 FROM {{ paths }}) AS p ON p.level0 = i.item
