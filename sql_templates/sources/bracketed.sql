{# An expression: `items`, a list as JSON, Python or PostgreSQL writes it, as an array. #}
CASE WHEN prefix(trim(items), '[') AND json_valid(items) THEN items ->> '$[*]'
    WHEN regexp_full_match(trim(items), '(?s)\[.*\]|\{.*\}|\(.*\)') THEN TRY_CAST('[' || trim(items)[2:-2] || ']' AS VARCHAR[]) END
