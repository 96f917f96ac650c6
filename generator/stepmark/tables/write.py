"""Writing tables. A cell's type decides: numbers are numbers, and text never runs as a formula."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from io import BytesIO, StringIO
from itertools import zip_longest
from typing import Any

from stepmark.tables.table import Table

Cell = str | int | float | Decimal | Fraction | None

TEXT = 49
"""Excel's number for the format that leaves what is typed alone."""

_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")
_MAX_COLUMN_WIDTH = 60


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """A CSV file that Excel opens in any language."""
    return _separated(([_guarded(cell) for cell in row] for row in rows), ",", "utf-8-sig")


def filled_in(table: Table, cells: Mapping[tuple[int, int], Cell]) -> bytes:
    """The table's file again, with new `cells` at (row number, column index).

    The separator, the encoding and all other cells stay, since the system that wrote the file
    must know it again. A column past the last is added. A workbook comes back as CSV.
    """
    width = max([len(table.rows[0]), *(index + 1 for _, index in cells)])
    rows = [row + [""] * (width - len(row)) for row in table.rows]
    for (number, index), cell in cells.items():
        rows[number - 1][index] = _guarded(cell)
    return _separated(rows, table.separator or ",", table.encoding or "utf-8-sig")


def unguarded(text: str) -> str:
    """Without the apostrophe that we, like Moodle, put before text that looks like a formula."""
    return text[1:] if text.startswith("'") and text.startswith(_FORMULA_STARTS, 1) else text


def xlsx_bytes(sheets: Mapping[str, Sequence[Sequence[Cell]]]) -> bytes:
    """A workbook with a worksheet for each title. Each one's first row is its header."""
    file = BytesIO()
    with new_workbook(file) as book:
        text = book.add_format({"num_format": TEXT})
        heading = book.add_format({"num_format": TEXT, "bold": True, "bottom": 1})
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    if cell == "":
                        sheet.write_blank(y, x, None, text)
                    elif isinstance(cell, str):
                        sheet.write_string(y, x, as_text(cell), text if y else heading)
                    elif cell is not None:
                        sheet.write_number(y, x, float(cell))
            for x, cells in enumerate(zip_longest(*rows[:200], fillvalue="")):
                sheet.set_column(x, x, column_width(map(_guarded, cells)))
    return file.getvalue()


@contextmanager
def new_workbook(file: BytesIO) -> Iterator[Any]:
    """An XlsxWriter workbook whose bytes depend on its content alone."""
    from xlsxwriter import Workbook

    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        yield book


def as_text(text: str) -> str:
    """XlsxWriter takes text inside <r>…</r> for its own markup, and would not escape it."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def column_width(texts: Iterable[str]) -> int:
    widths = (text_width(text[:_MAX_COLUMN_WIDTH]) for text in texts)
    return min(max([6, *widths]) + 2, _MAX_COLUMN_WIDTH)


def text_width(text: str) -> int:
    """In characters, of which a Chinese one takes two."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _guarded(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
    if isinstance(cell, float | Fraction):
        return f"{float(cell):.15g}"
    return "" if cell is None else str(cell)


def _separated(rows: Iterable[Sequence[str]], separator: str, encoding: str) -> bytes:
    file = StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue().encode(encoding, errors="replace")
