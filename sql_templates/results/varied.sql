-- Reads rules. Gives only the first of those that have the same items, such as a rule and its reverse.
SELECT *
FROM (
    SELECT r.*, row_number() OVER (
        PARTITION BY r.id ORDER BY {% for column, down in order %}{{ ", " if not loop.first }}r.{{ column }} {{ "DESC" if down else "ASC" }} NULLS LAST{% endfor +%}
    ) AS turn
    FROM {{ rows }} AS r
) AS turns
WHERE turn = 1
