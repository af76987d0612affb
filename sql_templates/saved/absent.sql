-- Reads saved rules and the data's items. Gives the rules' items that no basket holds, the most used first, and how
-- many of those, and of all their items, there are.
{% from "saved/_items.sql" import members, spelling %}
SELECT item, count(*) OVER () AS absent, items
FROM (
    SELECT CAST(item AS VARCHAR) AS item, count(*) AS uses, count(*) OVER () AS items
    FROM {{ members(rules) }} AS m
    GROUP BY item
) AS used
WHERE NOT EXISTS (SELECT 1 FROM {{ counts }} AS c WHERE {{ spelling("c.item", fold) }} = {{ spelling("used.item", fold) }})
ORDER BY uses DESC, item ASC
LIMIT {{ most }}
