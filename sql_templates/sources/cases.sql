{# Merging items that differ only by letter case. #}

{% block spellings %}
-- Reads rows; gives each item that differs from a commoner one only by case, with that one's spelling.
SELECT item, spelling
FROM (
    SELECT item, first_value(item) OVER (PARTITION BY lower(upper(item)) ORDER BY uses DESC, item) AS spelling
    FROM (SELECT item, count(*) AS uses FROM {{ rows }} AS counted GROUP BY item) AS items
) AS spelled
WHERE item <> spelling
{% endblock %}

{% block respelled %}
-- Reads rows and spellings; gives the rows with one spelling for each item.
SELECT {{ names | join(', ') }}, coalesce(spelling, written.item) AS item
FROM {{ rows }} AS written
LEFT JOIN {{ spellings }} AS spellings ON spellings.item = written.item
{% endblock %}
