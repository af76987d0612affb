-- Pass {{ k }}, counting. A basket holds a candidate when it holds its parent and its last item. Gives the frequent ones.
SELECT row_number() OVER () AS id, s.parent, s.last, s.n, p.n - s.n AS lost, p.need,
    {%+ for i in range(1, k) %}p.item{{ i }}, {% endfor %}s.last AS item{{ k }}
FROM (
    SELECT c.parent, c.last, count(*) AS n
    FROM {{ candidates }} AS c
    JOIN {{ holders }} AS h ON h.id = c.parent
    JOIN {{ lines }} AS l ON l.basket = h.basket AND l.code = c.last
    GROUP BY c.parent, c.last
    HAVING count(*) >= {{ need }}
) AS s
JOIN {{ level }} AS p ON p.id = s.parent
WHERE s.n >= p.need
