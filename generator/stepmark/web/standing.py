"""Where a student stands: whether they may hand in, and what they may see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from msgspec import json

from stepmark.course.key import Key, Sheet
from stepmark.grading.marks.counting import counted
from stepmark.grading.marks.results import Result, mark_student
from stepmark.grading.record.history import History, Received
from stepmark.grading.rules import Rules
from stepmark.grading.submission import Submission

ONLINE = "online"
"""How the source of a submission from the web page begins."""


@dataclass(frozen=True)
class Standing:
    key: Key
    sheet: Sheet
    history: History
    """The student's own."""
    rules: Rules
    now: datetime

    @property
    def attempts(self) -> list[Submission]:
        """At this sheet, online or in a file."""
        submissions = (one.submission for one in self._received)
        return [one for one in submissions if one.code == self.sheet.code]

    @property
    def answers(self) -> dict[str, str]:
        """Those that count, unless they are to other numbers that a quiz drew."""
        work = counted(self.key, self.sheet, self._received)
        return work.answers if work.answered(self.sheet) == self.sheet else {}

    @property
    def result(self) -> Result | None:
        return mark_student(self.key, self.sheet.student, self.history, self.rules)

    @property
    def latest_online(self) -> Submission | None:
        online = (one for one in reversed(self.attempts) if one.source.startswith(f"{ONLINE}, "))
        return next(online, None)

    @property
    def due(self) -> datetime | None:
        return self.rules.due(self.sheet.student)

    @property
    def is_late(self) -> bool:
        return bool(self.rules.days_late(self.sheet.student, self.now))

    @property
    def closed(self) -> str:
        """Why they cannot hand in, as the name of a phrase. Empty if they can."""
        rules, used = self.rules, len(self.attempts)
        if rules.attempts and used >= rules.attempts:
            return "no_attempts"
        if self.is_late and (used or not rules.penalty(1)):
            return "too_late"
        if rules.release_solutions and (used or not _has_time(rules, self.sheet.student, self.now)):
            return "released"
        # With marks and no limit they could try until right. With no deadline, nothing holds
        # back the right values in the feedback that the teacher hands out.
        can_probe = rules.release_marks and not rules.attempts
        has_values = rules.reveal in ("values", "solutions") and not self.due
        return "released" if used and (can_probe or has_values) else ""

    @property
    def sees_marks(self) -> bool:
        return self.rules.release_marks and bool(self.attempts)

    @property
    def sees_solutions(self) -> bool:
        return self.rules.release_solutions and bool(self.closed)

    @property
    def _received(self) -> Sequence[Received]:
        return self.history.received.get(self.sheet.student, ())


def is_over(rules: Rules, now: datetime) -> bool:
    """Whether solutions are out, and nobody in the class can hand in any more."""
    # No student has an empty id, so it stands for all who have no extension.
    students = ("", *rules.extensions)
    return rules.release_solutions and not any(_has_time(rules, id, now) for id in students)


def _has_time(rules: Rules, student: str, now: datetime) -> bool:
    """Whether the student has a deadline that is yet to pass."""
    return rules.due(student) is not None and not rules.days_late(student, now)


def receipt_number(submission: Submission) -> str:
    """The student and the teacher see the same one. It depends on every answer and the time."""
    said = (submission.student, submission.code, submission.time, submission.answers)
    digits = sha256(json.encode(said)).hexdigest().upper()
    return f"{digits[:4]}-{digits[4:8]}-{digits[8:12]}"
