"""What a student's answers so far in one question mean for the blanks that follow."""

from dataclasses import dataclass, field

from stepmark.marking.blanks import Filled
from stepmark.marking.follow_through import Earlier
from stepmark.marking.verdict import Finding, Status
from stepmark.notation.decimals import unit
from stepmark.notation.reading import Reading
from stepmark.notation.values import (
    Kind,
    Number,
    Rational,
    Value,
    entries,
    is_expression,
    kind_of,
    shape,
)


@dataclass(slots=True)
class Trail:
    figures: int
    listed_mistakes: frozenset[str]
    answered: frozenset[str] = frozenset()
    """The steps with an answer that later steps can be worked from."""
    earlier: dict[str, Earlier] = field(default_factory=dict)
    """Those of them that differ from the key."""
    charged: dict[str, str] = field(default_factory=dict)
    """For each mistake so far, the step where it cost a mark."""
    wrong: list[Value] = field(default_factory=list)
    was_imprecise: bool = False

    def add(self, blank: Filled, finding: Finding) -> None:
        if (reading := finding.reading) is None:
            return
        name, wrong = blank.step.name, finding.status is Status.WRONG
        self.was_imprecise |= finding.status is Status.IMPRECISE
        if wrong:
            self.wrong.append(reading.value)
            if finding.mistake:
                self.charged.setdefault(finding.mistake, name)
        if reading.value == blank.right:
            self.answered |= {name}
        elif usable(reading.value, blank.right):
            self.answered |= {name}
            # A 0 that a listed mistake accounts for was worked out, not made up.
            unexplained = wrong and finding.mistake not in self.listed_mistakes
            self.earlier[name] = Earlier(
                reading.value,
                finding.meant,
                self._margins(reading, blank.right),
                origin=name if wrong else finding.origin,
                invented=unexplained and _is_easy(reading.value),
            )

    def is_filler(self, value: Value) -> bool:
        """A number that has been wrong twice already fits a third blank only by luck."""
        return kind_of(value) is not Kind.CHOICE and self.wrong.count(value) > 1

    def _margins(self, reading: Reading, right: Value) -> tuple[Number, ...]:
        rows = zip(entries(reading.value), reading.figures, entries(right), strict=True)
        return tuple(
            unit(typed, shown) / 2 if shown and shown >= self.figures and typed != key else 0
            for typed, shown, key in rows
        )


def usable(value: Value, right: Value) -> bool:
    """Whether later steps can be worked from `value`. If not, it counts as left empty."""
    if is_expression(value):
        return type(value) is type(right) and value.parent() == right.parent()
    if isinstance(value, str) or isinstance(right, str):
        return type(value) is type(right) and value.isidentifier()
    return shape(value) == shape(right)


def _is_easy(value: Value) -> bool:
    return all(type(entry) is Rational and entry in (0, 1, -1) for entry in entries(value))
