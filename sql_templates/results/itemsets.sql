-- Reads itemsets of items. Gives the columns of the itemsets table.
SELECT s.grp, s.codes AS itemset, CAST(s.length AS INTEGER) AS length, s.n AS count, CAST(s.n AS DOUBLE) / g.baskets AS support
    {{- ", s.labels AS itemset_labels" if labelled }}{{ ", v.value" if values }}{{ ", s.id, k.customers, k.without_customer" if customers }}
FROM {{ itemsets }} AS s
JOIN {{ groups }} AS g ON g.grp = s.grp
{% if values %}
JOIN (SELECT id, CAST(sum(value) AS DOUBLE) AS value FROM {{ values }} GROUP BY id) AS v ON v.id = s.id
{% endif %}
{% if customers %}
JOIN {{ customers }} AS k ON k.id = s.id
{% endif %}
