-- Reads one-hot cells and the columns' names; gives a row per basket and item that is there.
SELECT {{ names | join(', ') }}, {{ item }} AS item
FROM {{ cells }} AS filled
JOIN {{ items }} AS named ON named.place = filled.place
WHERE {{ ticked }}
