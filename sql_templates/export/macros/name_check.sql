{# Reads the catalog. Gives no row, or raises if a macro called one of `names` is the user's own. #}
SELECT error('This database has its own macro ' || function_name || ', so nothing was installed. Drop or rename it.')
FROM duckdb_functions()
WHERE database_name = current_database() AND schema_name = current_schema()
    AND lower(function_name) IN ({{ names | texts }})
    AND NOT starts_with(coalesce(comment, ''), {{ mark | text }})
