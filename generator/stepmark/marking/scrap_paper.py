"""How students round the working that the sheet does not ask them to write down."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from stepmark.notation.decimals import power_of_ten, rounded, unit
from stepmark.notation.functions import NUMERIC, Operations
from stepmark.notation.values import Number, Rational, Value, each, is_polynomial

Jot = Callable[[Value], Value]


class Habit(NamedTuple):
    jot: Jot
    """How the value of an unasked step is noted."""
    operations: Operations = NUMERIC
    asked_only: bool = False
    """Whether only the blanks that were left empty are noted, as they would have been typed."""


def to_figures(kept: int) -> Jot:
    return _to_nearest(lambda number: unit(number, kept))


@cache
def rounding_steps(figures: int) -> list[Habit]:
    """Each unasked step is noted to some figures, or to some decimal places."""
    significant = [to_figures(figures), to_figures(figures + 1)]
    # A sum's terms are rounded only to figures: two places can wipe out a small square.
    return [
        *map(Habit, significant),
        Habit(significant[0], asked_only=True),
        *(Habit(_to_places(places)) for places in (2, 3, 4)),
        *(Habit(jot, _with_terms_rounded(jot)) for jot in significant),
    ]


@cache
def rounding_products(figures: int) -> list[Habit]:
    """Each product is noted too, as the 2.725 in -3 + 0.05 × 54.5."""
    return [
        Habit(jot, _with_products_rounded(jot)) for jot in map(to_figures, (figures, figures + 1))
    ]


def _to_places(places: int) -> Jot:
    return _to_nearest(lambda _: power_of_ten(-places))


def _to_nearest(step: Callable[[Number], Number]) -> Jot:
    def jot(entry: Value) -> Value:
        if is_polynomial(entry):
            return entry.ring({term: jot(number) for term, number in entry.items()})
        return rounded(entry, step(entry)) if type(entry) is Rational else entry

    return partial(each, jot)


def _with_terms_rounded(jot: Jot) -> Operations:
    return {
        **NUMERIC,
        "sum": lambda terms: NUMERIC["sum"](jot(terms)),
        "mean": lambda terms: NUMERIC["mean"](jot(terms)),
    }


def _with_products_rounded(jot: Jot) -> Operations:
    return {**_with_terms_rounded(jot), "*": lambda *factors: jot(NUMERIC["*"](*factors))}
