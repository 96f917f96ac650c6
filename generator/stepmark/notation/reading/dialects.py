"""Other notations, mostly pasted from Python, R or Word, respelt as the grammar's own."""

import re
from typing import Any

from stepmark.notation.reading.keyboards import MIXED
from stepmark.notation.values import Kind

_RESPELLINGS: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern, re.S), plain)
    for pattern, plain in (
        (r"\|([^|]+)\|", r"abs(\1)"),
        (r"^<(.*)>$", r"(\1)"),
        (rf"^(-?[\d {MIXED}]+/\d+) ?%$", r"(\1)/100"),
        (r"\b(?:np|numpy|math|torch)\.(?=[a-z]{2})", ""),
        (r"^(?:c|array|tensor|float\d\d|[Mm]atrix|vector) ?\((.*)\)$", r"(\1)"),
        (r"^(?:Fraction|Rational)\((-?\d+), ?(\d+)\)$", r"\1/\2"),
        # Word copies a matrix out as ■(1&2@3&4).
        (r"■8?\((.*)\)", lambda found: f"({found[1].replace('@', ';')})"),
    )
]
_MAY_NEED_RESPELLING = re.compile(r"[|<%■a-z]")
_ROW_BREAK = re.compile(r"\]\s*[,;]?\s*\[")


def respelt(text: str, kind: Kind) -> str:
    if _MAY_NEED_RESPELLING.search(text):
        for pattern, plain in _RESPELLINGS:
            text = pattern.sub(plain, text)
    if kind is Kind.MATRIX and text.replace(" ", "").startswith("[["):
        return _ROW_BREAK.sub(";", text)  # So that [[1], [2]] stays a column.
    return text
