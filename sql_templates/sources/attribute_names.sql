-- Reads attributes' values, titles and bins; gives each value's item, column=value or column=range.
SELECT parsed.place, cell, title || '=' || coalesce(label, cell) AS item
FROM (
    SELECT place, cell,
        {% for number, places in readings.items() %}
        {{ 'CASE ' if loop.first }}WHEN place IN ({{ places | join(', ') }}) THEN {{ number }}{{ ' END' if loop.last }}
        {% else %}
        CAST(NULL AS DOUBLE)
        {% endfor %}
        AS amount
    FROM {{ values }}
) AS parsed
JOIN {{ titles }} AS titles ON titles.place = parsed.place
LEFT JOIN {{ ranges }} AS ranges ON ranges.place = parsed.place AND amount >= low AND amount < high
