"""What a class has been set, and practice must therefore keep away from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from stepmark.course.key import Key, Variant
from stepmark.exercises.exercise import Exercise
from stepmark.grading.rules import Rules
from stepmark.notation.text import Stored
from stepmark.web.standing import has_time

Numbers = tuple[str, ...]


@dataclass(frozen=True)
class Issued:
    key: Key

    def has_data_of(self, exercise: Exercise, variant: Variant) -> bool:
        """Whether any sheet has this data: in any order, and in any exercise."""
        names = exercise.distinct or tuple(variant.givens)
        groups = [names, ("points",)] if "points" in variant.givens else [names]
        return any(self._on_one_sheet(group, variant.givens) for group in groups)

    def closes(self, exercise: str, rules: Rules, now: datetime) -> bool:
        """A bank's questions have no numbers to vary, so it waits until nobody can hand in."""
        if exercise not in self._banks:
            return False
        return not rules.release_solutions or any(has_time(rules, id, now) for id in self.key.sheet)

    def _on_one_sheet(self, names: Sequence[str], givens: Mapping[str, Stored]) -> bool:
        places = (self._places.get((name, _numbers(givens[name])), set()) for name in names)
        return bool(names) and bool(set.intersection(*places))

    @cached_property
    def _banks(self) -> set[str]:
        return {question.exercise for question in self.key.questions if question.is_bank}

    @cached_property
    def _places(self) -> dict[tuple[str, Numbers], set[int]]:
        """For each given and its numbers, the variants that have them."""
        places: dict[tuple[str, Numbers], set[int]] = {}
        sheets = (*self.key.sheets, *self.key.replaced)
        for place, variant in enumerate(one for sheet in sheets for one in sheet.questions):
            for name, given in variant.givens.items():
                places.setdefault((name, _numbers(given)), set()).add(place)
        return places


def _numbers(given: Stored) -> Numbers:
    return tuple(sorted(_entries(given)))


def _entries(given: Stored) -> Iterator[str]:
    if isinstance(given, str):
        yield given
    else:
        for part in given:
            yield from _entries(part)
