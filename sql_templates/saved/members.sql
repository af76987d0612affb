-- Reads saved rules and the data's items. Gives each item of each side (1 and 2), with the data's item and its rows.
{% from "saved/_items.sql" import members, spelling %}
SELECT m.id, g.grp, m.side, c.item, c.n
FROM {{ members(rules) }} AS m
JOIN {{ rules }} AS r ON r.id = m.id
LEFT JOIN {{ groups }} AS g ON g.baskets >= 0
    {% for i in range(1, segments + 1) %}
    AND CAST(g.segment{{ i }} AS VARCHAR) IS NOT DISTINCT FROM CAST(r.segment{{ i }} AS VARCHAR)
    {% endfor %}
LEFT JOIN {{ counts }} AS c ON c.grp = g.grp AND {{ spelling("c.item", fold) }} = {{ spelling("m.item", fold) }}
