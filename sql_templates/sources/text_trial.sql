-- Reads every field of a CSV file, to learn whether DuckDB can; gives a number of no interest.
{% import "sources/macros.sql" as m with context %}
SELECT max(strlen(concat({% for at in range(scan.width) %}raw{{ at }}{{ ', ' if not loop.last }}{% endfor %})))
FROM {{ m.read_csv(scan) }}
