-- Reads rules whose lists are text. Gives one row: a text that is no JSON array, and whether all items are integers.
SELECT min(CASE WHEN NOT json_valid(list) OR NOT regexp_matches(list, '^\[\s*[^\]\s]') THEN list END) AS wrong,
    bool_and(regexp_full_match(sides, '(\[-?\d{1,18}(, ?-?\d{1,18})*\])*')) AS integers
FROM (
    SELECT coalesce(CAST({{ column | name }} AS VARCHAR), '') AS list, concat({{ sides | map("name") | join(", ") }}) AS sides
    FROM {{ source | native }}
)
