{# The rows, less what is blank. #}

{% block keyed %}
-- Reads rows; gives those that have a basket id.
{% import "sources/_text.sql" as m %}
SELECT * FROM {{ rows }} AS checked WHERE NOT {{ m.keyless(keys) }}
{% endblock %}

{% block blank_items %}
-- Reads rows; gives them with NULL for an item that is blank or NaN.
{% import "sources/_text.sql" as m %}
SELECT {{ names | join(', ') }}, CASE WHEN NOT {{ m.void('item', kind) }} THEN item END AS item
FROM {{ rows }} AS checked
{% endblock %}
