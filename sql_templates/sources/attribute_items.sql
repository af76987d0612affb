-- Reads cells and each value's item; gives a row per basket and item.
SELECT {{ names | join(', ') }}, {{ item }} AS item
FROM {{ cells }} AS filled
JOIN {{ items }} AS named ON named.place = filled.place AND named.cell = filled.cell
