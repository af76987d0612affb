-- Reads itemsets. Gives them as sorted items{{ ", with labels in the same order" if labels }}.
SELECT m.id, min(c.grp) AS grp, min(m.length) AS length, min(m.n) AS n, list_sort(array_agg(c.item), 'ASC') AS codes
    {% if labels %}
    , array_agg(coalesce(l.label, CAST(c.item AS VARCHAR)) ORDER BY c.item ASC) AS labels
    {% endif %}
FROM (SELECT id, length, n, unnest(codes) AS code FROM {{ itemsets }} AS s) AS m
JOIN {{ codes }} AS c ON c.code = m.code
{% if labels %}
LEFT JOIN {{ labels }} AS l ON l.item = c.item
{% endif %}
GROUP BY m.id
