{# Reads a result under its public column names, counts its rows, and stamps them with the time of the run. #}

{% block table %}
-- Reads a result. Gives its columns under their public names.
{% from "output/_order.sql" import by %}
SELECT {% for column, title in columns.items() %}{{ ", " if not loop.first }}
    {{- ("t." ~ column) | array if lists.fullmatch(column) else "t." ~ column }} AS {{ title | name }}
{%- endfor +%}
FROM {{ rows }} AS t
{% if order %}
ORDER BY {{ by(order, "t") }}
{% endif %}
{% if limit is not none %}
LIMIT {{ limit }}
{% endif %}
{% endblock %}

{% block first %}
-- Reads a result. Gives its first rows.
{% from "output/_order.sql" import by %}
SELECT * FROM {{ rows }} AS t ORDER BY {{ by(order, "t") }} LIMIT {{ limit }}
{% endblock %}

{% block size %}
-- Reads a result. Gives its number of rows.
SELECT count(*) AS size FROM {{ rows }} AS t
{% endblock %}

{% block stamped %}
-- Reads a result. Gives it with the time of its run.
SELECT t.*, CAST('{{ now }}' AS TIMESTAMP) AS {{ "mined_at" | name }} FROM {{ rows }} AS t
{% endblock %}

{% block stamp %}
-- Gives one row, with the time of a run.
SELECT CAST('{{ now }}' AS TIMESTAMP) AS {{ "mined_at" | name }}
{% endblock %}
