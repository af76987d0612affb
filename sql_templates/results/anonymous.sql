-- Reads a result. Gives the rows with the most baskets that have no customer, one for each set of items.
SELECT r.without_customer, r.count, {% for side in sides %}{{ ", " if not loop.first }}r.{{ side }} AS {{ side | name }}{% endfor +%}
FROM (
    SELECT s.*, row_number() OVER (PARTITION BY id ORDER BY {{ sides[0] }} ASC) AS reverse
    FROM {{ rows }} AS s
    WHERE without_customer > 0
) AS r
WHERE r.reverse = 1
ORDER BY r.without_customer DESC, r.count ASC, r.{{ sides[0] }} ASC
LIMIT 3
