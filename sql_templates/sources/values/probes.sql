{# Questions about a `cell` of text, in `rows`. #}

{% block first_values %}
-- Some of its values, to suggest a type.
SELECT {{ cell }} FROM {{ rows }} AS probed WHERE lower({{ cell }}) NOT IN ({{ missing | texts }}) LIMIT 200
{% endblock %}

{% block example %}
-- A value that meets the condition, if there is one.
SELECT {{ cell }} FROM {{ rows }} AS probed WHERE {{ condition }} LIMIT 1
{% endblock %}

{% block misfits %}
-- For each way of reading it, a value that cannot be read so, or NULL.
SELECT
    {% for reading in readings %}
    min(CASE WHEN {{ reading }} IS NULL AND lower(trim({{ cell }})) NOT IN ({{ missing | texts }})
        THEN {{ cell }} END){{ ',' if not loop.last }}
    {% endfor %}
FROM {{ rows }} AS probed
{% endblock %}
