"""Which right answers feedback may show, without helping anyone who can still hand in."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

from stepmark.course.key import Key, Sheet, Variant
from stepmark.grading.marks.counting import counted, is_empty
from stepmark.grading.record.history import History
from stepmark.grading.rules import Reveal, Rules
from stepmark.notation.reading import is_blank


class Release:
    def __init__(self, key: Key, history: History, rules: Rules, now: datetime) -> None:
        """`history` is the whole class's."""
        self._key, self._history, self._rules, self._now = key, history, rules, now
        self.wanted: Reveal = rules.reveal or (
            "solutions" if rules.release_solutions else "nothing"
        )
        """What is shown of a question that is not held back."""

    def holds_back(self, variant: Variant) -> bool:
        if self.wanted == "nothing" or self._rules.release_solutions:
            return False
        return not self._in_use.isdisjoint(self._numbers(variant))

    @cached_property
    def _in_use(self) -> set[str]:
        sheets, received = self._key.sheets, self._history.received.values()
        open_ = [variant for sheet in sheets for variant in self._open(sheet)]
        if open_ and any(one.submission.drawn for own in received for one in own):
            # Whoever has yet to take a quiz may draw any variant.
            open_ = [variant for sheet in sheets for variant in sheet.questions]
        return {numbers for variant in open_ for numbers in self._numbers(variant)}

    def _open(self, sheet: Sheet) -> Iterator[Variant]:
        """The questions that a student has yet to hand in, or has time to hand in again."""
        received = self._history.received.get(sheet.student, ())
        work = counted(self._key, sheet, received)
        sheet, answers = work.answered(sheet), work.answers
        due, attempts = self._rules.due(sheet.student), self._rules.attempts
        used = sum(one.submission.code == sheet.code for one in received)
        has_time = due and not self._rules.days_late(sheet.student, self._now)
        may_return = has_time and (attempts is None or used < attempts)
        for variant in sheet.questions:
            typed = [answers.get(f"{variant.id}.{name}") for name in variant.answers]
            if may_return or is_empty(answers) or (None in typed and _unanswered(typed)):
                yield variant

    def _numbers(self, variant: Variant) -> Iterator[str]:
        """What each blank is worked from. Two blanks that agree in this give each other away."""
        question = self._key.question[variant.id]
        if question.is_bank:
            # A bank of questions: they recur from sheet to sheet, in any company.
            yield question.exercise
            return
        if "points" in variant.givens:
            yield f"points {variant.givens['points']}"
        for name in variant.answers:
            inputs = question.scheme.methods(name, frozenset()).right[0].inputs
            givens = [variant.givens.get(given) for given in inputs]
            yield f"{question.exercise} {inputs} {givens}"


def _unanswered(typed: list[str | None]) -> bool:
    return all(text is None or is_blank(text) for text in typed)
