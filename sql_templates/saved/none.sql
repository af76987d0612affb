-- Gives the columns of saved rules, and no row.
SELECT [''] AS antecedent, [''] AS consequent{% for figure in figures %}, 0 AS {{ figure }}{% endfor %} WHERE FALSE
