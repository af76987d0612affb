{# Checks that saved rules use the same items as the data. #}

{% block absent %}
-- Reads saved rules and the data's items. Gives the rules' items that no basket holds, the most used first. Each row
-- also has the number of such items, and the number of all the rules' items.
{% from "analysis/_items.sql" import members, spelling %}
SELECT item, count(*) OVER () AS absent, items
FROM (
    SELECT CAST(item AS VARCHAR) AS item, count(*) AS uses, count(*) OVER () AS items
    FROM {{ members(rules) }} AS m
    GROUP BY item
) AS used
WHERE NOT EXISTS (
    SELECT 1 FROM {{ counts }} AS c WHERE {{ spelling("c.item", fold) }} = {{ spelling("used.item", fold) }}
)
ORDER BY uses DESC, item ASC
LIMIT {{ most }}
{% endblock %}

{% block equals %}
-- Reads the data's items. Gives one with an equals sign, if there is one.
SELECT item FROM {{ counts }} WHERE CAST(item AS VARCHAR) LIKE '%=%' LIMIT 1
{% endblock %}

{% block family %}
-- Reads the data's items. For each prefix, such as "colour=", gives some of the items that start with it.
SELECT item
FROM (
    SELECT c.item, row_number() OVER (PARTITION BY f.prefix ORDER BY c.item ASC) AS place
    FROM (SELECT DISTINCT CAST(item AS VARCHAR) AS item FROM {{ counts }}) AS c
    JOIN {{ prefixes }} AS f ON substring(c.item, 1, length(f.prefix)) = f.prefix
) AS members
WHERE place <= {{ most }}
{% endblock %}
