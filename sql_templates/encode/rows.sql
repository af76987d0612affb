-- Reads the rows and the codes. Gives the rows of coded items.
SELECT r.basket, c.code{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
JOIN {{ codes }} AS c ON c.item = r.item{{ " AND c.grp = r.grp" if grouped }}
