-- Reads the rows. Gives them with items as text, and again for each of an item's categories. A category has no label.
{% set item = binary.format("CAST(r.item AS VARCHAR)") %}
SELECT r.basket, r.grp, {{ item }} AS item{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
UNION ALL
SELECT r.basket, r.grp, k.ancestor{% for column in carried %}, {{ "NULL" if column == "label" else "r." ~ column }}{% endfor +%}
FROM {{ rows }} AS r
JOIN {{ kin }} AS k ON k.item = {{ item }} AND k.depth = 0
