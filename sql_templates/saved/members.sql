-- Reads saved rules and the data's items. Gives each item of each side (1 and 2), with the data's item and its rows.
{% macro spelling(sql) %}{{ "lower" if fold }}(CAST({{ sql }} AS VARCHAR)){% endmacro %}
SELECT m.id, g.grp, m.side, c.item, c.n
FROM (
    {% for side in ("antecedent", "consequent") %}
    {{ "UNION ALL " if loop.last }}SELECT id, {{ loop.index }} AS side, unnest({{ side }}) AS item FROM {{ rules }}
    {% endfor %}
) AS m
JOIN {{ rules }} AS r ON r.id = m.id
LEFT JOIN {{ groups }} AS g ON g.baskets >= 0
    {% for i in range(1, segments + 1) %}
    AND CAST(g.segment{{ i }} AS VARCHAR) IS NOT DISTINCT FROM CAST(r.segment{{ i }} AS VARCHAR)
    {% endfor %}
LEFT JOIN {{ counts }} AS c ON c.grp = g.grp AND {{ spelling("c.item") }} = {{ spelling("m.item") }}
