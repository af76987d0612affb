-- Reads Parquet files; gives their rows. Folders such as year=2024 add a column to a glob's files.
{% import "sources/_text.sql" as m %}
SELECT *
FROM read_parquet([{{ m.texts(paths) }}], {{ 'union_by_name = true' if partitioned else 'hive_partitioning = false' }})
