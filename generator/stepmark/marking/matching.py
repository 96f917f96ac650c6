"""Matching an answer, entry by entry, with the values that it may be aiming at."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from stepmark.marking.follow_through import Outcome
from stepmark.marking.rounding import Fit, fit
from stepmark.notation.reading import Reading
from stepmark.notation.values import Rational, Value, entries, shape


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
        return bool(self.figures) and any(shown is not None for shown in self.reading.figures)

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
        ranged = low is not high and type(typed) is Rational
        if ranged and shown is None:
            return Match(Fit.MISS, typed)
        target = min(max(typed, low), high) if ranged else low
        found = fit(typed, target, None if shown is None else self.figures, self.reading.irrational)
        if ranged and found and shown and self.figures and shown < self.figures:
            # A range holds many short decimals, so landing in one does not excuse them.
            found = Fit.COARSE if shown == self.figures - 1 else Fit.MISS
        return Match(found, target, origin) if found else Match(found, typed)
