from engines.servers import pg, postgres_url, site, snowflake, spark, spark_url  # noqa: F401
