-- Reads rows; gives them with the item replaced by an expression, or else trimmed.
{% import "sources/macros.sql" as m with context %}
SELECT {{ names | join(', ') }}, {{ item or (m.tidied('item') if file else m.trimmed('item')) }} AS item
FROM {{ rows }} AS untrimmed
