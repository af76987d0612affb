-- Reads a row per basket and field; gives the typed items, without the padding.
SELECT basket, {{ item }} AS item
FROM {{ items }}
WHERE item IS NOT NULL
