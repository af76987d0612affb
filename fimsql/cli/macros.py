"""`fimsql macros`: mining from the DuckDB shell."""

from __future__ import annotations

import click


@click.command("macros", short_help="Print or install macros that mine from the DuckDB shell.")
@click.option("--db", metavar="FILE", help="Store the macros in this DuckDB file instead of printing them.")
def macros_command(db: str | None) -> None:
    """Print the table macros frequent_itemsets and association_rules, which need only DuckDB.

    \b
    Examples:
      fimsql macros > fimsql.sql
      fimsql macros --db shop.duckdb
      duckdb shop.duckdb "FROM association_rules('sales', order_id, product)"
    """
    from fimsql.export.macros import install, macros_sql  # keeps DuckDB out of --help

    if db is None:
        click.echo(macros_sql(), nl=False)
    else:
        install(db)
        click.echo(f"Installed frequent_itemsets and association_rules in {db}.", err=True)
