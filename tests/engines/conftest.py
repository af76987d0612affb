from engines.servers import clickhouse, mariadb, pg, postgres_url, site, snowflake, spark, spark_url  # noqa: F401
