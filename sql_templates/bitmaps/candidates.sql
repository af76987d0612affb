-- Pass {{ k }}, apriori-gen. Reads the frequent {{ k - 1 }}-itemsets. Gives the pairs of siblings that are worth counting.
SELECT row_number() OVER () AS id, a.id AS parent, b.id AS sibling
FROM {{ level }} AS a
JOIN {{ level }} AS b ON b.parent = a.parent AND b.last > a.last
{% if k == 2 %}
WHERE NOT EXISTS (SELECT 1 FROM {{ kin }} AS k WHERE k.low = a.last AND k.high = b.last)
{% else %}
-- The subset without the parents' shared last item must be frequent too. It may have been set aside.
WHERE EXISTS (SELECT 1 FROM {{ level }} AS s WHERE s.parent = a.sibling AND s.last = b.last)
    {% if aside %}
    AND a.lost > 0 AND b.lost > 0
    {% endif %}
{% endif %}
