"""Exact values as plain text, as keys and `--json` hold them, and back."""

import re
from functools import lru_cache
from typing import Any, TypeAlias

from stepmark.notation.formula import FormulaError, formula
from stepmark.notation.functions import NUMERIC, Operations
from stepmark.notation.values import Number, Rational, Undefined, Value, unknowns

Stored: TypeAlias = str | list[Any]

_RATIONAL = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def stored(value: Value) -> Stored:
    """A string in lowest terms, or lists of them."""
    if isinstance(value, tuple):
        return [stored(part) for part in value]
    if isinstance(value, Rational | str):
        return str(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return re.sub(r"\bE\b", "exp(1)", str(value)).replace("**", "^").replace("log(", "ln(")


def as_typed(text: Stored) -> str:
    """A stored value as a student would type it."""
    return text if isinstance(text, str) else f"[{', '.join(map(as_typed, text))}]"


@lru_cache(maxsize=4096)
def _rational(text: str) -> Number | None:
    return Rational(text) if _RATIONAL.fullmatch(text) else None


def restored(text: Stored, names: tuple[str, ...] = (), operations: Operations = NUMERIC) -> Value:
    """The value of stored text, in the unknowns `names`. Any other lone word is a label."""
    if isinstance(text, list) and text:
        return tuple([restored(part, names, operations) for part in text])
    if not isinstance(text, str):
        raise FormulaError(f"{text!r} is not a value; write numbers in quotes")
    if (number := _rational(text)) is not None:
        return number
    if text.isidentifier() and text not in (*names, "true", "false", "pi"):
        return text
    try:
        return formula(text)(unknowns(names), operations)
    except (KeyError, TypeError, Undefined):
        raise FormulaError(f"'{text}' is not a value") from None
