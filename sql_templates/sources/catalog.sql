-- Reads DuckDB's catalog; gives the name of each table and view, and whether it is a view.
SELECT table_name, FALSE FROM duckdb_tables()
UNION ALL
SELECT view_name, TRUE FROM duckdb_views() WHERE NOT internal
