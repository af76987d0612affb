-- Reads nodes. Gives those that meet their group's higher threshold, and that are short enough.
SELECT s.*
FROM {{ nodes }} AS s
JOIN {{ codes }} AS c ON c.code = list_extract(s.codes, 1)
JOIN {{ groups }} AS g ON g.group_id = c.group_id
WHERE s.n >= g.min_count{{ " AND s.length <= %d" % max_length if max_length }}
