-- Reads the items' categories. Gives each item and category with every ancestor; `depth` is 0 for an item.
SELECT item, ancestor, min(depth) AS depth
FROM (
    {% for low in range(levels) %}
    {% for high in range(low + 1, levels + 1) %}
    {{ "UNION ALL " if high > 1 }}SELECT level{{ low }} AS item, level{{ high }} AS ancestor, {{ low }} AS depth FROM {{ paths }}
    {% endfor %}
    {% endfor %}
) AS pairs
WHERE item IS NOT NULL AND ancestor IS NOT NULL
GROUP BY item, ancestor
