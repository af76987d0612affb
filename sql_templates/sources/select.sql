-- Reads the source; gives the columns needed, under fixed names, for the rows that pass the user's condition.
SELECT {% for name, sql in columns.items() %}{{ sql }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %}

FROM {{ source }}
{% if where %}
WHERE {{ where }}
{% endif %}
