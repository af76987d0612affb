-- Reads Parquet files; gives their rows. Folders such as year=2024 add a column to a glob's files.
SELECT *
FROM read_parquet([{{ paths | texts }}], {{ 'union_by_name = true' if partitioned else 'hive_partitioning = false' }})
