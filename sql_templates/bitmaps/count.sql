-- Pass {{ k }}. Reads the words of the {{ k - 1 }}-itemsets. Gives the frequent {{ k }}-itemsets: two siblings' common baskets.
{% import "bitmaps/_words.sql" as words %}
SELECT row_number() OVER () AS id, s.parent, s.sibling, s.last, s.n, p.n - s.n AS lost, p.need
FROM (
    SELECT a.id AS parent, b.id AS sibling, b.last, CAST(sum({{ words.baskets(weights, "a", "b") }}) AS BIGINT) AS n
    {% if candidates %}
    FROM {{ candidates }} AS c
    JOIN {{ level_words }} AS a ON a.id = c.parent
    JOIN {{ level_words }} AS b ON b.id = c.sibling AND b.block = a.block
    {% else %}
    FROM {{ level_words }} AS a
    JOIN {{ level_words }} AS b ON b.parent = a.parent AND b.block = a.block AND b.last > a.last
    {% endif %}
    {% if one_in > 1 %}
    WHERE hash(a.id) % {{ one_in }} = 0
    {% endif %}
    GROUP BY a.id, b.id, b.last
    HAVING sum({{ words.baskets(weights, "a", "b") }}) >= {{ need }}
) AS s
JOIN {{ level }} AS p ON p.id = s.parent
WHERE s.n >= p.need
