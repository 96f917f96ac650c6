"""Reading what was typed in a blank, as the kind of answer that the blank takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from stepmark.exercises.steps import Step
from stepmark.notation.reading import Reading, read_answer, read_choice, read_truth
from stepmark.notation.text import as_typed, stored
from stepmark.notation.values import Kind, Value, entries, kind_of, shape

_ROWS_MARKED = re.compile(r"\[\s*\[|&")


@dataclass(frozen=True, slots=True)
class Option:
    value: Value
    texts: Sequence[str]
    """Each way to name it besides its letter."""


@dataclass(slots=True)
class Filled:
    """One blank of a question, and what the student typed in it."""

    step: Step
    right: Value
    typed: str
    options: Sequence[Option] = ()
    suspected: str | None = None
    """The mistake to name, where several give the same value."""

    def readings(self, unknowns: tuple[str, ...]) -> tuple[Reading, ...]:
        """Usually one. Raises `Unreadable`."""
        if self.options:
            return (self._picked(),)
        if isinstance(self.right, bool):
            truth = read_truth(self.typed)
            return (_exact(truth, as_typed(stored(truth))),)
        kind = kind_of(self.right)
        # In a question with unknowns, an expression that comes to a number is still one.
        if kind is Kind.NUMBER and self.step.expanded:
            kind = Kind.EXPRESSION
        if unknowns and Kind.EXPRESSION not in (kind, *map(kind_of, entries(self.right))):
            unknowns = ()
        readings = read_answer(self.typed, kind, unknowns)
        if kind is Kind.MATRIX and len(self.right[0]) == 1 and not _ROWS_MARKED.search(self.typed):
            return tuple(map(_as_a_column, readings))
        return readings

    def _picked(self) -> Reading:
        values = [option.value for option in self.options]
        several = self.right not in values
        if several and self.typed == as_typed(stored(self.right)):
            places = tuple(sorted(map(values.index, self.right)))
        else:
            places = read_choice(self.typed, [option.texts for option in self.options])
        letters = ", ".join(ascii_uppercase[place] for place in places)
        picked = tuple(values[place] for place in places)
        if several:
            return _exact(self.right if set(picked) == set(self.right) else letters, letters)
        return _exact(picked[0] if len(picked) == 1 else letters, letters)

    def misshapen(self, reading: Reading) -> bool:
        return not self.options and shape(reading.value) != shape(self.right)


def _as_a_column(reading: Reading) -> Reading:
    """A plain list does not say which way it stands, so it will do for a matrix of one column."""
    if len(reading.value) > 1:
        return reading
    return replace(reading, value=tuple((entry,) for entry in reading.value[0]))


def _exact(value: Value, text: str) -> Reading:
    figures = (None,) * len(entries(value))
    return Reading(value=value, figures=figures, text=text, irrational=True, expanded=True)
