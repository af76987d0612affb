-- Reads rules that meet the confidence. Gives those that pass the other filters.
SELECT r.*
FROM {{ rules }} AS r
{% if beaten %}
LEFT JOIN {{ beaten }} AS b ON b.id = r.id AND b.consequent_id = r.consequent_id
{% endif %}
WHERE TRUE
    {% if options.min_lift %}
    AND {{ measures.lift }} >= {{ options.min_lift | double }}
    {% endif %}
    {% if selected %}
    AND r.id IN (SELECT id FROM {{ selected }})
    {% endif %}
    {% if antecedents %}
    AND r.antecedent_id IN (SELECT id FROM {{ antecedents }} AS a)
    {% endif %}
    {% if beaten %}
    AND {{ measures.confidence }} > coalesce(b.best, -1)
    {% endif %}
