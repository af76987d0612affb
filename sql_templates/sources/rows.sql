-- Reads a source; gives a row per basket and item.
SELECT {% for key in keys %}{{ key | name }} AS key{{ loop.index }}, {% endfor %}

    {% if text %}CASE WHEN trim({{ item | name }}) <> '' THEN {{ item | name }} END{% else %}{{ item | name }}{% endif %} AS item
    {% for segment in segments %}, ({{ segment | native }}) AS segment{{ loop.index }}{% endfor %}
    {% for role, column in carry.items() %}, {{ column | name }} AS {{ role }}{% endfor %}

FROM {{ source | native }}
WHERE {% for key in keys %}{{ key | name }} IS NOT NULL AND {% endfor %}({{ where | native }}
)
