-- Reads rules. Gives the itemsets that stand in the columns named.
SELECT id, codes, length, n
FROM {{ itemsets }}
WHERE id IN ({% for column in columns %}{{ " UNION ALL " if not loop.first }}SELECT {{ column }} FROM {{ rules }}{% endfor %})
