"""Tables as people really save them, read as text; and tables written so that text stays text."""

from stepmark.tables.headers import column, folded, header_row
from stepmark.tables.read import parse_tables, read_table, read_tables
from stepmark.tables.table import Table
from stepmark.tables.write import Cell, csv_bytes, filled_in, unguarded, xlsx_bytes

__all__ = [
    "Cell",
    "Table",
    "column",
    "csv_bytes",
    "filled_in",
    "folded",
    "header_row",
    "parse_tables",
    "read_table",
    "read_tables",
    "unguarded",
    "xlsx_bytes",
]
