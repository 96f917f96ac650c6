"""Who gains and who loses between two markings of one class."""

from dataclasses import dataclass
from fractions import Fraction

from stepmark.grading.marks.results import Result, Results


@dataclass(frozen=True)
class Change:
    before: Result
    after: Result

    @property
    def gain(self) -> Fraction:
        """In the share of the marks, since a regrade may change how many there are."""
        return self.after.share - self.before.share


def changes(before: Results, after: Results) -> tuple[Change, ...]:
    """Everyone whose score or total differs, the greatest loss first."""
    changed = (
        Change(old, new)
        for old, new in zip(before.students, after.students, strict=True)
        if (old.score, old.out_of) != (new.score, new.out_of)
    )
    return tuple(sorted(changed, key=lambda change: change.gain))
