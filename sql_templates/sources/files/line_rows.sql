-- Reads a row per basket and field. Gives the typed items, without the padding. A lone id is an empty basket.
SELECT {{ basket }} AS basket, {{ item }} AS item
FROM {{ fields }} AS fields
WHERE fields.item IS NOT NULL
{% if ids %}
UNION ALL
SELECT min({{ basket }}), NULL FROM {{ fields }} AS fields
WHERE basket IS NOT NULL GROUP BY fields.basket HAVING count(item) = 0
{% endif %}
