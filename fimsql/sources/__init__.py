"""Any source in any layout, as a row per basket and item."""

from fimsql.sources.basket_rows import BasketRows
from fimsql.sources.events import clock_of, load
from fimsql.sources.inputs import Inputs
from fimsql.sources.remote import open_table
from fimsql.sources.table import SourceTable

__all__ = ["BasketRows", "Inputs", "SourceTable", "clock_of", "load", "open_table"]
