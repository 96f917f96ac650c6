"""All that has happened to an assignment since it was issued. With the key, it gives the marks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from msgspec import Struct, structs

from stepmark.course.key import Key
from stepmark.grading.submission import Submission
from stepmark.marking.policy import Policy, Share


class Received(Struct, frozen=True):
    submission: Submission
    run: int
    """Counts up each time that anything is recorded."""


class Decision(Struct, frozen=True, omit_defaults=True):
    """A teacher's word on one blank. It replaces their earlier one; an empty one withdraws it."""

    student: str
    code: str
    blank: str
    typed: str
    """The answer that the teacher saw. The decision holds only while that answer counts."""
    meant: str = ""
    """What to mark in its place."""
    credit: Share | None = None
    """A share of the blank's marks, so that it keeps its sense if they are changed."""
    comment: str = ""
    row: str = ""
    """The row of the review file that it came from, if any."""

    def __bool__(self) -> bool:
        return bool(self.meant or self.credit or self.comment)

    def holds_for(self, code: str, typed: str) -> bool:
        return bool(self) and self.code == code and self.typed.strip() == typed.strip()


class Marking(Struct, frozen=True):
    """All that a regrade can change in a key."""

    policy: Policy
    weights: dict[str, dict[str, Share]]
    totals: dict[str, Share | None]
    dropped: tuple[str, ...]

    @classmethod
    def of(cls, key: Key) -> Self:
        return cls(
            key.policy,
            {question.id: question.weights for question in key.questions},
            {question.id: question.total for question in key.questions},
            tuple(question.id for question in key.questions if question.dropped),
        )

    def on(self, key: Key) -> Key:
        questions = tuple(
            structs.replace(
                question,
                weights=self.weights.get(question.id, {}),
                total=self.totals.get(question.id),
                dropped=question.id in self.dropped,
            )
            for question in key.questions
        )
        return structs.replace(key, policy=self.policy, questions=questions)


@dataclass(frozen=True)
class History:
    received: Mapping[str, Sequence[Received]] = field(default_factory=dict)
    """By student, in the order of arrival."""
    decisions: Mapping[str, Mapping[str, Decision]] = field(default_factory=dict)
    """By student and blank, the latest of each."""
    promised: tuple[Marking, ...] = ()
    """Earlier markings that nobody may fall below."""

    def deciding(self, decisions: Iterable[Decision]) -> Self:
        merged = {student: dict(own) for student, own in self.decisions.items()}
        for decision in decisions:
            merged.setdefault(decision.student, {})[decision.blank] = decision
        return replace(self, decisions=merged)
