-- Reads condensed itemsets, of codes or of items. Gives every itemset that they stand for, sorted.
SELECT {{ "grp, " if decoded }}list_sort(codes, 'ASC') AS codes, length, n
FROM {{ nodes }}
WHERE length <= {{ longest }}
{% if picks %}
UNION ALL
SELECT {{ "s.grp, " if decoded }}list_sort(list_concat(s.codes, list_select(s.spare, p.positions)), 'ASC') AS codes,
    s.length + p.chosen AS length, s.n
FROM {{ nodes }} AS s
JOIN {{ picks }} AS p ON p.length = s.length AND p.spares = s.spares
{% endif %}
