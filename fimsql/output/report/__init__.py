"""One HTML file that shows rules to someone who has never heard of lift."""

from fimsql.output.report.page import destination, write

__all__ = ["destination", "write"]
