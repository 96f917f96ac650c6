"""A class's marks, kept between pages, so that a click does not mark the whole class again."""

from dataclasses import replace
from threading import Lock

from msgspec import structs

from stepmark.course.key import Key
from stepmark.grading.marks.results import Result, Results, mark_class
from stepmark.grading.record.history import History
from stepmark.grading.rules import Rules
from stepmark.grading.submission import Problem


class Markbook:
    def __init__(self) -> None:
        self._lock = Lock()
        self._terms: object = None
        self._history = History()
        self._results: dict[str, Result] = {}
        self._problems: list[Problem] = []

    def results(self, key: Key, history: History, rules: Rules) -> Results:
        """What `mark_class` gives, but with only the problems that are one student's."""
        with self._lock:
            if (terms := (key, rules, history.promised)) != self._terms:
                self._terms, self._history, self._results, self._problems = terms, History(), {}, []
            self._mark_changes(key, history, rules)
            marked = self._results
            students = tuple(marked[id] for id in key.sheet if id in marked)
            missing = tuple(sheet for sheet in key.sheets if sheet.student not in marked)
            return Results(key, rules, students, missing, tuple(self._problems))

    def _mark_changes(self, key: Key, history: History, rules: Rules) -> None:
        old = self._history
        changed = {id for id in {*old.received, *history.received} if _differs(id, old, history)}
        part = structs.replace(key, sheets=tuple(s for s in key.sheets if s.student in changed))
        received = {id: own for id, own in history.received.items() if id in changed}
        new = mark_class(part, replace(history, received=received), rules)
        self._results = {id: one for id, one in self._results.items() if id not in changed}
        self._results |= new.student
        self._problems = [one for one in self._problems if one.student not in changed]
        self._problems += [one for one in new.problems if one.student]
        self._history = history


def _differs(student: str, old: History, new: History) -> bool:
    before, after = ((one.received.get(student), one.decisions.get(student)) for one in (old, new))
    return before != after
