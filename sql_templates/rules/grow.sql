-- Reads rules that hold. Gives those with one more item moved to the consequent, each once: it must be its last.
SELECT r.id, r.length, r.grp, r.total, r.n, smaller.subset_id AS antecedent_id, smaller.subset_n AS a,
    larger.id AS consequent_id, larger.n AS c, smaller.dropped AS last
FROM {{ rules }} AS r
JOIN {{ subsets }} AS smaller ON smaller.id = r.antecedent_id AND smaller.dropped > r.last
JOIN {{ subsets }} AS larger ON larger.subset_id = r.consequent_id AND larger.dropped = smaller.dropped
WHERE smaller.dropped IN (SELECT code FROM {{ sides }})
