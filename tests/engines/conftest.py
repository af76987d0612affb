from engines.servers import mariadb, pg, postgres_url, site, snowflake, spark, spark_url  # noqa: F401
