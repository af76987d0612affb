{# Questions about the database. #}

{% block catalog %}
-- DuckDB's tables and views, each with whether nobody can change its rows.
SELECT table_name, d.readonly AND d.type = 'duckdb'
FROM duckdb_tables() JOIN duckdb_databases() AS d USING (database_name)
UNION ALL
SELECT view_name, FALSE FROM duckdb_views() WHERE NOT internal
{% endblock %}

{% block texts %}
-- A table's first rows, as text.
SELECT {% for column in columns %}CAST({{ column | name }} AS VARCHAR){{ ", " if not loop.last }}{% endfor %}
FROM {{ rows }} LIMIT {{ most }}
{% endblock %}

{% block databases %}
-- The files of DuckDB's attached databases.
SELECT path FROM duckdb_databases() WHERE path IS NOT NULL
{% endblock %}
