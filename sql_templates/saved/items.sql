-- Reads saved rules. Gives their items.
{% from "saved/_items.sql" import members %}
SELECT DISTINCT CAST(item AS VARCHAR) AS item
FROM {{ members(rules) }} AS m
