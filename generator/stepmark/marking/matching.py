"""Matching an answer, entry by entry, with the values that it may be aiming at."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from stepmark.marking.follow_through import Outcome
from stepmark.marking.ranges import nearest
from stepmark.marking.rounding import Fit, fit
from stepmark.notation.decimals import unit
from stepmark.notation.reading import Reading
from stepmark.notation.values import Value, entries, is_polynomial, shape

_UNSETTLED = 5
"""The units of a decimal's last place that a range must span, for that place to be open."""


class Match(NamedTuple):
    fit: Fit
    meant: Value
    origin: str | None = None


@dataclass(frozen=True)
class Answer:
    reading: Reading
    figures: int | None
    """The figures that the rounding rule asks for; `None` where only the exact value will do."""

    @property
    def decimal(self) -> bool:
        return bool(self.figures) and any(
            map(_is_decimal, entries(self.reading.value), self.reading.figures)
        )

    @property
    def in_full(self) -> bool:
        """Whether it shows all the figures that were asked for."""
        figures = self.figures
        return figures is not None and any(
            (shown or 0) >= figures for shown in self.reading.figures
        )

    def matches(self, outcome: Outcome) -> list[Match]:
        """How each entry fits the outcome."""
        typed = entries(self.reading.value)
        if shape(outcome.value) != shape(self.reading.value):
            return [Match(Fit.MISS, entry) for entry in typed]
        lows = entries(outcome.value)
        highs = lows if outcome.high is None else entries(outcome.high)
        return [
            self._match(*entry, outcome.origin)
            for entry in zip(typed, self.reading.figures, lows, highs, strict=True)
        ]

    def best(self, outcomes: Iterable[Outcome]) -> list[Match]:
        """Each entry's best match; of equal ones, the first."""
        best: list[Match] = []
        for outcome in outcomes:
            found = self.matches(outcome)
            pairs = zip(best or found, found, strict=True)
            best = [new if new.fit > old.fit else old for old, new in pairs]
            if all(match.fit is Fit.CLOSE for match in best):
                break
        return best

    def hits(self, outcome: Outcome) -> bool:
        return all(match.fit is Fit.CLOSE for match in self.matches(outcome))

    def _match(
        self, typed: Value, shown: int | None, low: Value, high: Value, origin: str | None
    ) -> Match:
        figures = self.figures if _is_decimal(typed, shown) else None
        if low is high:
            target, found = low, fit(typed, low, figures, self.reading.irrational)
        else:
            target = nearest(typed, low, high)
            found = _fit_in_range(typed, shown, figures, target, high - low)
        return Match(found, target, origin) if found else Match(found, typed)


def _is_decimal(typed: Value, shown: int | None) -> bool:
    """Integers count as decimals, in an expression as well."""
    if shown is not None:
        return True
    return is_polynomial(typed) and all(number.denominator == 1 for number in typed.values())


def _fit_in_range(
    typed: Value, shown: int | None, figures: int | None, target: Value, width: Value
) -> Fit:
    """A range holds many short decimals, so landing in one does not excuse them.

    The exception shows a place that the earlier answers cannot settle, as 13 - 13.67 = -0.67 does
    after 13.7: it lost its figures in the subtraction.
    """
    if figures is None:
        return Fit.MISS
    found = fit(typed, target, figures)
    if not found or not shown or shown >= figures or width >= _UNSETTLED * unit(typed, shown):
        return found
    return Fit.COARSE if shown == figures - 1 else Fit.MISS
