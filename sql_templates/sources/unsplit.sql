-- Reads lists written as text; gives one that cannot be read, if there is one.
SELECT items FROM {{ lists }} AS lists WHERE trim(items) <> '' AND ({{ pieces }}) IS NULL LIMIT 1
