-- Reads the draws and the rows. Gives each drawn basket's rows, under the draw's id.
SELECT d.draw AS basket, d.grp, r.{{ item }} AS item{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
JOIN {{ draws }} AS d ON d.basket = r.basket
