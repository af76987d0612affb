-- Reads rows; gives them with NULL for an item that is blank or NaN.
{% import "sources/macros.sql" as m with context %}
SELECT {{ names | join(', ') }}, CASE WHEN NOT {{ m.void('item', kind) }} THEN item END AS item
FROM {{ rows }} AS checked
