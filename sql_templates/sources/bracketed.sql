{# An expression: `items`, a list as JSON or Python writes it, as an array. #}
CASE WHEN json_valid(items) THEN items ->> '$[*]' ELSE TRY_CAST(items AS VARCHAR[]) END
