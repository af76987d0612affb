-- Reads the rows. Gives each item's name and the baskets that hold it.
SELECT {{ "coalesce(l.label, CAST(i.item AS VARCHAR))" if labels else "CAST(i.item AS VARCHAR)" }} AS name,
    CAST(i.item AS VARCHAR) AS spelling, i.n
FROM (SELECT item, count(DISTINCT basket) AS n FROM {{ rows }} AS r WHERE item IS NOT NULL GROUP BY item) AS i
{% if labels %}
LEFT JOIN {{ labels }} AS l ON l.item = i.item
{% endif %}
