"""Reading the answer in a blank for a number, a vector, a matrix or an expression."""

import re

from stepmark.notation.reading.arithmetic import Arithmetic
from stepmark.notation.reading.chains import agreed, parts_of
from stepmark.notation.reading.chinese import in_figures
from stepmark.notation.reading.dates import refuse_a_date
from stepmark.notation.reading.gaps import LISTS, laid_out
from stepmark.notation.reading.keyboards import folded
from stepmark.notation.reading.latex import without_latex
from stepmark.notation.reading.limits import check_length
from stepmark.notation.reading.numerals import without_grouping
from stepmark.notation.reading.readings import Reading, reading_of
from stepmark.notation.reading.tokens import tokens_of
from stepmark.notation.reading.unreadable import Unreadable
from stepmark.notation.reading.words import bare, without_words
from stepmark.notation.values import Kind, Rational

_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30}|(/[1-9][0-9]{0,30}))?")
_RECURRING_OR_PRODUCT = re.compile(r"-?\d*\.\d*\(\d+\)")
_ROW_BREAK = re.compile(r"\]\s*[,;]?\s*\[")


def read_answer(typed: str, kind: Kind, names: tuple[str, ...] = ()) -> tuple[Reading, ...]:
    """What `typed` means in a blank of this kind, in a question whose unknowns are `names`.

    There is one reading, or two where a comma may mark thousands (the first) or decimals. An answer
    of another shape than the blank's is returned as it is. Anything else raises `Unreadable`.
    """
    if kind not in LISTS and (plain := _PLAIN.fullmatch(typed)):  # Nearly every answer.
        value = Rational(typed)
        if plain[1]:
            return (Reading(value, (None,), str(value)),)
        return (Reading(value, (len(typed.replace(".", "").lstrip("-0")) or 1,), typed),)
    check_length(typed)
    text = bare(folded(typed))
    check_length(text)  # Folding can make one character into many.
    refuse_a_date(text)
    parts = parts_of(without_words(in_figures(bare(without_latex(text))), kind), kind, names)
    versions = [[part] if kind in LISTS else without_grouping(part) for part in parts]
    readings, refusals, arithmetic = [], [], Arithmetic()
    for which in range(max(map(len, versions))):
        try:
            links = [version[-1] if which else version[0] for version in versions]
            chain = [_read(link, kind, names, arithmetic) for link in links]
            readings.append(agreed(chain, _is_rough(text)) if chain[1:] else chain[0])
        except Unreadable as refusal:
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    return tuple(readings)


def _is_rough(text: str) -> bool:
    return any(sign in text for sign in ("≈", "约", r"\approx"))


def _read(text: str, kind: Kind, names: tuple[str, ...], arithmetic: Arithmetic) -> Reading:
    # Most runs meet only plain numbers, and need not wait for Lark to load.
    from stepmark.notation.reading.grammar import parse

    arithmetic.spend(40)
    if _RECURRING_OR_PRODUCT.fullmatch(text):
        raise Unreadable("recurring")
    if kind is Kind.MATRIX and text.replace(" ", "").startswith("[["):
        text = _ROW_BREAK.sub(";", text)  # So that [[1], [2]] stays a column.
    tree = parse(laid_out(tokens_of(text, kind, names), kind))
    return reading_of(tree, kind, names, arithmetic)
