-- Reads a file's rows; gives its typed columns under their own names.
SELECT {% for column, sql in columns.items() %}{{ sql }} AS {{ column | name }}{{ ', ' if not loop.last }}{% endfor %}

FROM {{ rows }}
