-- Reads candidate rules. Gives those that hold.
SELECT *
FROM {{ rules }} AS r
WHERE {{ measures.confidence }} >= {{ options.min_confidence | double }}
    {% if min_lift %}
    AND {{ measures.lift }} >= {{ min_lift | double }}
    {% endif %}
{% if most %}
LIMIT {{ most }}
{% endif %}
