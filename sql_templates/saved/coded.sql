-- Reads the members of saved rules. Gives them with their codes.
SELECT m.id, m.grp, m.side, c.code
FROM {{ members }} AS m
LEFT JOIN {{ codes }} AS c ON c.grp = m.grp AND c.item = m.item
