-- Reads the groups. Gives the largest of those with fewer baskets than their threshold, and how many such there are.
SELECT count(*) OVER () AS small{% for i in range(1, segments + 1) %}, CAST(segment{{ i }} AS VARCHAR) AS name{{ i }}{% endfor +%}
FROM {{ groups }}
WHERE baskets < need
ORDER BY baskets DESC{% for i in range(1, segments + 1) %}, segment{{ i }} ASC{% endfor +%}
LIMIT {{ most }}
