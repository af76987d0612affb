-- Reads the rows. Gives each item as an offer, with its place by the baskets that hold it.
{% from "saved/_items.sql" import spelling %}
SELECT row_number() OVER (ORDER BY n DESC, item ASC) AS place, CAST(n AS DOUBLE) / {{ [baskets, 1] | max }} AS confidence,
    {{ spelling("item", fold) }} AS spelling, item
FROM (SELECT item, count(DISTINCT basket) AS n FROM {{ rows }} AS r WHERE item IS NOT NULL GROUP BY item) AS sold
