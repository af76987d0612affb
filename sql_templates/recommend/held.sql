-- Reads the rows. Gives each basket's items as text; NULL for an empty one.
{% from "saved/_items.sql" import spelling %}
SELECT DISTINCT basket, {{ spelling("item", fold) }} AS spelling
FROM {{ rows }} AS r
