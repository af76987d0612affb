-- Reads a level. Gives the itemsets that the next pass joins: those with a sibling{{ ", less the perfect extensions" if aside }}.
SELECT id, parent, sibling, last, n, lost, need, family
FROM (SELECT *, count(*) OVER (PARTITION BY parent) AS family FROM {{ level }}{{ " WHERE lost > 0" if aside }}) AS s
WHERE family > 1
