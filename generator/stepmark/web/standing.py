"""Where a student stands: whether they may hand in, and what they may see."""

from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from msgspec import json

from stepmark.course.key import Sheet
from stepmark.grading.record.history import History
from stepmark.grading.rules import Rules
from stepmark.grading.submission import Submission

ONLINE = "online"
"""How the source of a submission from the web page begins."""


@dataclass(frozen=True)
class Standing:
    sheet: Sheet
    history: History
    rules: Rules
    now: datetime

    @property
    def attempts(self) -> list[Submission]:
        """At this sheet, online or in a file."""
        received = self.history.received.get(self.sheet.student, ())
        return [one.submission for one in received if one.submission.code == self.sheet.code]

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
        if rules.release_solutions and (used or not has_time(rules, self.sheet.student, self.now)):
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


def has_time(rules: Rules, student: str, now: datetime) -> bool:
    """Whether the student has a deadline that is yet to pass."""
    return rules.due(student) is not None and not rules.days_late(student, now)


def receipt_number(submission: Submission) -> str:
    """The student and the teacher see the same one. It depends on every answer and the time."""
    said = (submission.student, submission.code, submission.time, submission.answers)
    digits = sha256(json.encode(said)).hexdigest().upper()
    return f"{digits[:4]}-{digits[4:8]}-{digits[8:12]}"
