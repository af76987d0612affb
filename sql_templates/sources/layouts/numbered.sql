-- Reads a source with a row per basket; gives each row a number.
SELECT row_number() OVER () AS fimsql_row, *
FROM {{ source }}{{ " AS source" if source is not string }}
