"""What every reader of answers needs to know of the assignment."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from stepmark.course.key import Key, Sheet
from stepmark.grading.intake.headings import Blanks
from stepmark.grading.intake.register import Register
from stepmark.grading.intake.upload import quoted
from stepmark.grading.submission import Problem
from stepmark.tables import Table
from stepmark.tables.headers import MAX_TITLE_ROWS

_STAMP = "stepmark:"
_MOST_LISTED = 30


def stamp(key: Key) -> str:
    """The cell that ties an answer sheet to its assignment, in whatever format it is saved."""
    return _STAMP + key.id


def stamp_on(table: Table) -> str | None:
    cells = (cell for row in table.rows[:MAX_TITLE_ROWS] for cell in row)
    return next((cell.strip() for cell in cells if cell.startswith(_STAMP)), None)


@dataclass(frozen=True)
class Assignment:
    key: Key

    @cached_property
    def register(self) -> Register:
        return Register(self.key)

    @cached_property
    def blanks(self) -> Blanks:
        return Blanks(self.key)

    def foreign(self, name: str, student: str | None) -> Problem:
        title = quoted(self.key.title)
        return Problem(f"{name}: belongs to another assignment, not to '{title}'", student)

    def answers(
        self, sheet: Sheet, typed: Iterable[tuple[str, str]], place: str
    ) -> tuple[dict[str, str], list[Problem]]:
        """Answers by blank id, from pairs of an id or a label and what was typed there."""
        ids = self.blanks.on(sheet)
        answers: dict[str, str] = {}
        faults = []
        for name, text in typed:
            id = ids.get(name)
            if id is None:
                if text.strip():
                    faults.append(
                        f"'{quoted(text)}' is under {quoted(name)}, which is not on the sheet"
                    )
            elif id not in answers or not answers[id].strip():
                answers[id] = text
            elif text.strip() not in ("", answers[id].strip()):
                # Both are kept, so that the blank goes to review and neither is chosen blindly.
                answers[id] += f" or {text}"
                faults.append(f"two answers for {id}: {quoted(answers[id])}")
        return answers, [Problem(f"{place}: {fault}", sheet.student) for fault in faults]

    def missing(self, sheet: Sheet, answers: dict[str, str]) -> Iterator[str]:
        """The sheet's blanks that `answers` has no place for, each as `q1.w (1e)`."""
        names = self.blanks.on(sheet)
        if 2 * len(answers) < len(names):
            labels = ((name, id) for name, id in names.items() if name != id)
            yield from (f"{id} ({label})" for label, id in labels if id not in answers)


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
