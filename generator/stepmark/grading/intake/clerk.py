"""Filing what was typed under a student and a blank, for every reader of answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from stepmark.course.key import Key, Sheet
from stepmark.grading.intake.headings import Blanks
from stepmark.grading.intake.register import Register
from stepmark.grading.messages import quoted
from stepmark.grading.submission import Problem


@dataclass(frozen=True)
class Clerk:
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
        if 2 * len(answers) < len(names):  # Each blank has two names.
            labels = ((name, id) for name, id in names.items() if name != id)
            yield from (f"{id} ({label})" for label, id in labels if id not in answers)
