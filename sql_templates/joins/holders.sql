-- Reads the frequent {{ k }}-itemsets, and the baskets that hold their parents. Gives the baskets that hold them.
SELECT s.id, h.basket
FROM {{ level }} AS s
JOIN {{ holders or lines }} AS h ON h.{{ "id" if holders else "code" }} = s.parent
JOIN {{ lines }} AS l ON l.basket = h.basket AND l.code = s.last
