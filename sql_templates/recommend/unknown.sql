-- Reads a cart. Gives its items that are in no antecedent.
{% from "saved/_items.sql" import spelling %}
SELECT item
FROM {{ cart }}
WHERE {{ spelling("item", fold) }} NOT IN (
    SELECT {{ spelling("m.item", fold) }} FROM (SELECT unnest(antecedent) AS item FROM {{ rules }}) AS m
) AND item IS NOT NULL
ORDER BY item ASC
