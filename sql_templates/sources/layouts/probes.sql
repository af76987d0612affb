{# Questions about the rows of baskets. #}

{% block blanks %}
-- Reads rows; gives whether each column has a blank. Asked one by one, statistics often answer without a scan.
{% import "sources/_text.sql" as m %}
SELECT
    {% for column, kind in columns.items() %}
    {% if nulls %}
    EXISTS (SELECT 1 FROM {{ rows }} AS checked WHERE {{ column }} IS NULL),
    {% endif %}
    EXISTS (SELECT 1 FROM {{ rows }} AS checked WHERE {{ m.void(column, kind) }}){{ ',' if not loop.last }}
    {% endfor %}
{% endblock %}

{% block keyless %}
-- Reads rows; gives the number that have no basket id.
{% import "sources/_text.sql" as m %}
SELECT count(*) FROM {{ rows }} AS checked WHERE {{ m.keyless(keys) }} AND {{ counted }}
{% endblock %}

{% block baskets %}
-- Reads rows; gives the number of baskets.
{% import "sources/_text.sql" as m %}
SELECT count(*)
FROM (SELECT DISTINCT {{ names | join(', ') }} FROM {{ rows }} AS counted WHERE NOT {{ m.keyless(keys) }}) AS baskets
{% endblock %}
