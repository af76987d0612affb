-- Reads saved rules. Gives those that meet the thresholds, and offer nothing that is excluded.
{% from "saved/_items.sql" import members %}
SELECT *
FROM {{ rules }}
WHERE confidence >= {{ options.min_confidence | double }}
    {% if options.min_lift %}
    AND lift >= {{ options.min_lift | double }}
    {% endif %}
    {% if excluded %}
    AND id NOT IN (
        SELECT m.id
        FROM {{ members(rules) }} AS m
        JOIN {{ excluded }} AS x ON x.name = CAST(m.item AS VARCHAR)
    )
    {% endif %}
