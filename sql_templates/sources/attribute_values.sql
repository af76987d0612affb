-- Reads cells; gives each attribute's values that are not blank, with their counts.
{% import "sources/macros.sql" as m with context %}
SELECT place, cell, cells
FROM (
    SELECT place, {{ cell }} AS cell, count(*) AS cells FROM {{ cells }} AS filled WHERE place > 0 GROUP BY 1, 2
) AS counted
WHERE {{ m.trimmed('cell') }} IS NOT NULL
