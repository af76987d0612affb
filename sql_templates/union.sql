-- Reads tables that have the same columns. Gives all their rows.
{% for table in tables %}
{{ "UNION ALL " if not loop.first }}SELECT * FROM {{ table }}
{% endfor %}
