"""One HTML file that shows findings and rules to someone who has never heard of lift."""

from fimsql.output.report.content import Mined
from fimsql.output.report.page import destination, write
from fimsql.output.report.strength import Scale

__all__ = ["Mined", "Scale", "destination", "write"]
