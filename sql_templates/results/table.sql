-- Reads a result. Gives its columns under their public names.
SELECT {% for column, title in columns.items() %}{{ ", " if not loop.first }}t.{{ column }} AS {{ title | name }}{% endfor +%}
FROM {{ rows }} AS t
{% if order %}
ORDER BY {% for column, down in order %}{{ ", " if not loop.first }}t.{{ column }} {{ "DESC" if down else "ASC" }} NULLS LAST{% endfor +%}
{% endif %}
{% if limit is not none %}
LIMIT {{ limit }}
{% endif %}
