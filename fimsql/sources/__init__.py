"""Any source in any layout, as a row per basket and item."""

from fimsql.sources.columns import find_column
from fimsql.sources.files import input_files
from fimsql.sources.loading import load
from fimsql.sources.opening import open_table
from fimsql.sources.reading import BasketRows, Reading, Relation

__all__ = ["BasketRows", "Reading", "Relation", "find_column", "input_files", "load", "open_table"]
