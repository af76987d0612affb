-- Reads rules. Gives the segment with the most, their number, and how many segments have any.
SELECT r.rules, r.segments{% for i in range(1, segments + 1) %}, CAST(g.segment{{ i }} AS VARCHAR) AS name{{ i }}{% endfor +%}
FROM (SELECT grp, count(*) AS rules, count(*) OVER () AS segments FROM {{ rules }} GROUP BY grp) AS r
JOIN {{ groups }} AS g ON g.grp = r.grp
ORDER BY r.rules DESC, g.baskets DESC
LIMIT 1
