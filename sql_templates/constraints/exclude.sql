-- Reads the rows. Gives them with excluded items blanked, so that their baskets still count.
SELECT r.basket, r.grp, CASE WHEN x.item IS NULL THEN r.item END AS item{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
LEFT JOIN {{ items }} AS x ON x.item = r.item
