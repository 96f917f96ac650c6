"""A class's results: a pure function of the key, the history and the rules."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

from msgspec import Struct

from stepmark.cores import on_all_cores
from stepmark.course.key import Blank, Key, Sheet
from stepmark.course.marking import mark_sheet
from stepmark.grading.marks.counting import Counted, counted
from stepmark.grading.messages import listed, quoted
from stepmark.grading.record.history import Decision, History
from stepmark.grading.rules import Rules
from stepmark.grading.submission import Problem, Submission
from stepmark.marking.scores import total
from stepmark.marking.verdict import NONE, Status, Verdict
from stepmark.progress import Progress, silently


class Marked(Struct, frozen=True):
    blank: Blank
    typed: str
    """What the student typed. Where the teacher said what was meant, the verdict is on that."""
    verdict: Verdict
    marks: Fraction
    decision: Decision | None = None
    """The teacher's, if one applies."""

    @property
    def overridden(self) -> bool:
        """Whether the marks are the teacher's own, whatever the verdict says."""
        return self.decision is not None and self.decision.credit is not None

    @property
    def credit(self) -> Fraction:
        return _credit(self.verdict, self.decision)

    @property
    def status(self) -> Status:
        """The marker's, unless the teacher has set the marks."""
        if not self.overridden:
            return self.verdict.status
        return Status.CORRECT if self.credit >= 1 else Status.WRONG

    @property
    def needs_review(self) -> bool:
        is_unread = self.verdict.status is Status.UNREADABLE
        return is_unread and not self.overridden and not self.blank.question.dropped


class Result(Struct, frozen=True):
    """One student's. The score is `earned + raised - penalty`, exactly."""

    sheet: Sheet
    blanks: dict[str, Marked]
    """By id, in the printed order."""
    score: Fraction
    out_of: Fraction
    earned: Fraction
    """The sum of the blanks' marks."""
    raised: Fraction
    """What is added so that no regrade lowers their share of the marks."""
    penalty: Fraction
    days_late: int
    time: datetime | None
    """When the answers that count were handed in, if that is known."""
    time_doubt: str
    outdated: tuple[Decision, ...]
    """Decisions that are not applied, since the answer has changed."""

    @property
    def student(self) -> str:
        return self.sheet.student

    @property
    def share(self) -> Fraction:
        """Of all the marks, from 0 to 1."""
        return self.score / self.out_of if self.out_of else NONE

    def question(self, id: str) -> list[Marked]:
        return [marked for marked in self.blanks.values() if marked.blank.question.id == id]


@dataclass(frozen=True)
class Results:
    key: Key
    rules: Rules
    students: tuple[Result, ...]
    """Those who handed in, in the roster's order."""
    missing: tuple[Sheet, ...]
    """Those who sent nothing. They have no score, which is not a score of zero."""
    problems: tuple[Problem, ...]

    @cached_property
    def student(self) -> dict[str, Result]:
        return {result.student: result for result in self.students}


class _Script(NamedTuple):
    """What there is to mark of one student."""

    sheet: Sheet
    """With the questions that were answered."""
    answers: dict[str, str]
    last: Submission
    standing: Mapping[str, Decision]
    """All the teacher's decisions on them, by blank."""

    @property
    def decisions(self) -> dict[str, Decision]:
        """Those that hold for the present answers."""
        return {
            id: decision
            for id, decision in self.standing.items()
            if decision.holds_for(self.sheet.code, self.answers.get(id, ""))
        }


def mark_class(
    key: Key,
    history: History,
    rules: Rules,
    progress: Progress = silently,
    like: Results | None = None,
) -> Results:
    """`like` is another marking of the same answers, whose verdicts may spare the work."""
    scripts, missing = [], []
    problems: list[Problem] = []
    for sheet in key.sheets:
        work = counted(key, sheet, history.received.get(sheet.student, ()))
        problems += work.problems
        if script := _script(sheet, work, history):
            scripts.append(script)
        else:
            missing.append(sheet)
    promised = [marking.on(key) for marking in history.promised]
    if like and like.key.policy == key.policy:
        verdicts = ({id: m.verdict for id, m in one.blanks.items()} for one in like.students)
    else:
        verdicts = on_all_cores(partial(_verdicts, key), scripts)
    with closing(verdicts):
        judged = zip(scripts, progress(verdicts, len(scripts), "Marking"), strict=True)
        students = [_result(key, *pair, rules, promised) for pair in judged]
    problems += [*_outdated(students), *_doubtful_times(students, rules)]
    for student in sorted(history.received.keys() - key.sheet.keys()):
        lost = "has answers on record, but no sheet in the key; restore the latest key.json"
        problems.append(Problem(f"{student}: {lost}", student))
    return Results(key, rules, tuple(students), tuple(missing), tuple(problems))


def mark_student(key: Key, student: str, history: History, rules: Rules) -> Result | None:
    """One student's result, or None if they have sent nothing. Their own history is enough."""
    sheet = key.sheet[student]
    script = _script(sheet, counted(key, sheet, history.received.get(student, ())), history)
    promised = [marking.on(key) for marking in history.promised]
    return _result(key, script, _verdicts(key, script), rules, promised) if script else None


def _script(sheet: Sheet, work: Counted, history: History) -> _Script | None:
    standing = history.decisions.get(sheet.student, {})
    return _Script(work.answered(sheet), work.answers, work.last, standing) if work.last else None


def _verdicts(key: Key, script: _Script) -> dict[str, Verdict]:
    meant = {id: decision.meant for id, decision in script.decisions.items() if decision.meant}
    return mark_sheet(key, script.sheet, script.answers | meant)


def _result(
    key: Key, script: _Script, verdicts: dict[str, Verdict], rules: Rules, promised: Sequence[Key]
) -> Result:
    student, blanks = script.sheet.student, _marked(key, script, verdicts)
    earned, out_of = _totals(blanks)
    best = earned
    for old in promised:
        # Verdicts depend on the policy, but not on what the blanks are worth.
        its_verdicts = verdicts if old.policy == key.policy else _verdicts(old, script)
        marks, whole = _totals(_marked(old, script, its_verdicts))
        best = max(best, marks / whole * out_of) if whole else best
    time, doubt = script.last.time, script.last.time_doubt
    if student in rules.handed_in:
        time, doubt = rules.handed_in[student], ""
    days_late = 0 if doubt else rules.days_late(student, time)
    penalty = best * rules.penalty(days_late) if days_late else NONE
    standing = script.standing.items()
    return Result(
        sheet=script.sheet,
        blanks=blanks,
        score=best - penalty,
        out_of=out_of,
        earned=earned,
        raised=best - earned,
        penalty=penalty,
        days_late=days_late,
        time=time,
        time_doubt=doubt,
        outdated=tuple(d for id, d in standing if d and id in blanks and not blanks[id].decision),
    )


def _marked(key: Key, script: _Script, verdicts: dict[str, Verdict]) -> dict[str, Marked]:
    marked, answers, decisions = {}, script.answers, script.decisions
    for blank in key.blanks(script.sheet):
        verdict, decision = verdicts[blank.id], decisions.get(blank.id)
        credit = _credit(verdict, decision)
        marks = blank.marks if credit == 1 else blank.marks * credit
        marked[blank.id] = Marked(blank, answers.get(blank.id, ""), verdict, marks, decision)
    return marked


def _credit(verdict: Verdict, decision: Decision | None) -> Fraction:
    return Fraction(decision.credit) if decision and decision.credit else verdict.credit


def _totals(blanks: Mapping[str, Marked]) -> tuple[Fraction, Fraction]:
    marked = blanks.values()
    return total([one.marks for one in marked]), total([one.blank.marks for one in marked])


def _outdated(students: Sequence[Result]) -> Iterator[Problem]:
    for result in students:
        for old in result.outdated:
            yield Problem(
                f"{result.student}: the answer to {old.blank} has changed since your decision on "
                f"'{quoted(old.typed)}', which is not applied; confirm or clear it in review.xlsx",
                result.student,
            )


def _doubtful_times(students: Sequence[Result], rules: Rules) -> Iterator[Problem]:
    in_time: dict[str, list[str]] = {}
    for result in students:
        if result.time_doubt and rules.days_late(result.student, result.time):
            yield Problem(
                f"{result.student}: seems late, at {result.time:%Y-%m-%d %H:%M} "
                f"({result.time_doubt}), but has no penalty; "
                "to charge it, put the true time under [handed_in] in rules.toml",
                result.student,
            )
        elif result.time_doubt and rules.due(result.student):
            in_time.setdefault(result.time_doubt, []).append(result.student)
    for doubt, names in in_time.items():
        yield Problem(f"taken as in time, though their times are unsure ({doubt}): {listed(names)}")
