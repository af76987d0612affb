-- Reads the rows. Gives those of the baskets that hold every required item, and a consequent if any is named.
SELECT *
FROM {{ rows }} AS r
WHERE basket IN (
    SELECT basket
    FROM (
        SELECT DISTINCT h.basket, w.item, w.required, w.consequent, w.family
        FROM {{ rows }} AS h
        JOIN {{ wanted.items }} AS w ON w.item = h.item
    ) AS held
    GROUP BY basket
    HAVING sum(required) = {{ wanted.required }}{{ " AND sum(consequent) > 0" if wanted.consequent }}
        {{ "AND count(DISTINCT family) = %d" % wanted.families if wanted.families }}
)
