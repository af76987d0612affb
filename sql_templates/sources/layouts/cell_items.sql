-- Reads the cells of wide rows, and the items that each column can give. Gives a row per basket and item.
SELECT {{ names | join(', ') }}, {{ item }} AS item
FROM {{ cells }} AS filled
JOIN {{ items }} AS named ON named.place = filled.place AND {{ match }}
