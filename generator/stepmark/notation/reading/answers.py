"""Reading the answer in a blank for a number, a vector, a matrix or an expression."""

import re
from dataclasses import replace

from stepmark.notation.reading.agreement import agreed
from stepmark.notation.reading.arithmetic import Arithmetic
from stepmark.notation.reading.chains import links_of, names_its_entries
from stepmark.notation.reading.chinese import in_figures
from stepmark.notation.reading.dates import refuse_a_date
from stepmark.notation.reading.dialects import respelt
from stepmark.notation.reading.gaps import laid_out
from stepmark.notation.reading.keyboards import folded
from stepmark.notation.reading.latex import without_latex
from stepmark.notation.reading.limits import check_length
from stepmark.notation.reading.numerals import with_plain_numerals
from stepmark.notation.reading.readings import Reading, reading_of
from stepmark.notation.reading.tokens import LISTS, tokens_of
from stepmark.notation.reading.unreadable import Unreadable
from stepmark.notation.reading.words import bare, without_words
from stepmark.notation.values import Kind, Rational, shape

_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30}|(/[1-9][0-9]{0,30}))?")
_RECURRING_OR_PRODUCT = re.compile(r"-?\d*\.\d*\(\d+\)")


def read_answer(typed: str, kind: Kind, names: tuple[str, ...] = ()) -> tuple[Reading, ...]:
    """What `typed` means in a blank of this kind, in a question whose unknowns are `names`.

    There is one reading, or two where a numeral has two: `1,500` is 1500, and then 1.5. An answer
    of another shape than the blank's is returned as it is. Anything else raises `Unreadable`.
    """
    if kind not in LISTS and (plain := _PLAIN.fullmatch(typed)):  # Nearly every answer.
        value = Rational(typed)
        if plain[1]:
            return (Reading(value, (None,), str(value)),)
        return (Reading(value, (len(typed.replace(".", "").lstrip("-0")) or 1,), typed),)
    text = _in_plain_notation(typed, kind)
    readings, refusals, arithmetic = [], [], Arithmetic()
    for links in _versions(links_of(text, kind, names), kind):
        try:
            chain = [_read(link, kind, names, arithmetic) for link in links]
            readings.append(agreed(chain, roughly="≈" in text) if chain[1:] else chain[0])
        except Unreadable as refusal:
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    if kind is Kind.VECTOR and names_its_entries(text):
        if len(shape(readings[0].value)) > 1:  # Xw = (3, 4), w = (1, 2) is no matrix.
            raise Unreadable("two_answers")
        return (replace(readings[0], named=True),)
    return tuple(readings)


def _in_plain_notation(typed: str, kind: Kind) -> str:
    check_length(typed)
    text = bare(folded(typed))
    check_length(text)  # Folding can make one character into many.
    refuse_a_date(text)
    return without_words(in_figures(bare(without_latex(text))), kind)


def _versions(links: list[str], kind: Kind) -> list[list[str]]:
    """The chain with each numeral's first meaning, and if that differs, with each one's last."""
    if kind in LISTS:
        return [links]
    meanings = list(map(with_plain_numerals, links))
    first, last = [link[0] for link in meanings], [link[-1] for link in meanings]
    return [first] if first == last else [first, last]


def _read(link: str, kind: Kind, names: tuple[str, ...], arithmetic: Arithmetic) -> Reading:
    # Most runs meet only plain numbers, and need not wait for Lark to load.
    from stepmark.notation.reading.grammar import parse

    arithmetic.spend(40)
    if _RECURRING_OR_PRODUCT.fullmatch(link):
        raise Unreadable("recurring")
    tokens = tokens_of(respelt(link, kind), kind, names)
    return reading_of(parse(laid_out(tokens, kind)), kind, names, arithmetic)
