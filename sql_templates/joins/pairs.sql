-- Pass 2. Reads the basket lines. Gives the frequent pairs. Any two items are a candidate, so none are listed.
SELECT row_number() OVER () AS id, s.item1 AS parent, s.item2 AS last, s.n, p.n - s.n AS lost, p.need, s.item1, s.item2
FROM (
    SELECT a.code AS item1, b.code AS item2, count(*) AS n
    FROM {{ lines }} AS a
    JOIN {{ lines }} AS b ON b.basket = a.basket AND b.code > a.code
    {% if one_in > 1 %}
    WHERE hash(a.code) % {{ one_in }} = 0
    {% endif %}
    GROUP BY a.code, b.code
    HAVING count(*) >= {{ need }}
) AS s
JOIN {{ level }} AS p ON p.id = s.item1
WHERE s.n >= p.need
    {% if kin %}
    AND NOT EXISTS (SELECT 1 FROM {{ kin }} AS k WHERE k.low = s.item1 AND k.high = s.item2)
    {% endif %}
