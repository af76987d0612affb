-- Reads rules. Gives, for each {{ length }}-itemset and consequent, the best confidence from any smaller antecedent.
SELECT s.id, b.consequent_id, max(b.best) AS best
FROM (
    SELECT id, consequent_id, {{ measures.confidence }} AS best FROM {{ rules }} AS r WHERE length = {{ length - 1 }}
    {% if shorter %}
    UNION ALL SELECT id, consequent_id, best FROM {{ shorter }}
    {% endif %}
) AS b
JOIN {{ subsets }} AS s ON s.subset_id = b.id AND s.length = {{ length }}
GROUP BY s.id, b.consequent_id
