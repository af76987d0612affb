-- Reads the itemsets that go on to the next pass, and the words of the two that made each. Gives their own words.
{% import "bitmaps/_words.sql" as words %}
SELECT s.id, s.parent, s.last, a.block, {{ words.both(weights) }}
FROM {{ live }} AS s
JOIN {{ level_words }} AS a ON a.id = s.parent
JOIN {{ level_words }} AS b ON b.id = s.sibling AND b.block = a.block
{% if sparse %}
WHERE {% for i in range(weights | length) %}{{ " OR " if i }}(a.w{{ i }} & b.w{{ i }}) <> 0{% endfor +%}
{% endif %}
