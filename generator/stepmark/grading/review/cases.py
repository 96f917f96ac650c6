"""What needs the teacher's word, with like cases together, and what their word comes to."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from stepmark.course.key import Key, Sheet
from stepmark.course.marking import mark_sheet
from stepmark.errors import InputError
from stepmark.grading.marks.results import Marked, Result, Results
from stepmark.grading.messages import quoted
from stepmark.grading.record.history import Decision
from stepmark.grading.submission import Problem
from stepmark.marking.scores import shown
from stepmark.marking.verdict import Status
from stepmark.notation.reading import Unreadable, read_answer
from stepmark.notation.values import Kind, Rational

MAX_COMMENT_LENGTH = 2000

_MAX_MARKS_LENGTH = 12
_STATES = ("changed", "to review", "decided")


@dataclass(frozen=True)
class Case:
    """One blank, as one or more students filled it. All of it is plain text."""

    state: str
    """`to review`, `decided`, or `changed` where the answer is no longer the one decided on."""
    blank: str
    typed: str
    out_of: Fraction
    note: str
    meant: str = ""
    marks: str = ""
    comment: str = ""


def cases(results: Results) -> dict[Case, list[str]]:
    """Each case with its students: first those that wait, and of them the commonest first."""
    found: dict[Case, list[str]] = {}
    for result in results.students:
        for case in _cases(results.key, result):
            found.setdefault(case, []).append(result.student)
    order = sorted(found, key=lambda case: (_STATES.index(case.state), -len(found[case])))
    return {case: found[case] for case in order}


def date_problems(results: Results) -> Iterator[Problem]:
    """A date is a spreadsheet's doing, not the student's, so the teacher hears of each one."""
    for result in results.students:
        for id, marked in result.blanks.items():
            if marked.needs_review and (readings := _fractions_behind(marked.typed)):
                yield Problem(
                    f"{result.student}: {id} holds the date '{quoted(marked.typed)}', perhaps made "
                    f"from {' or '.join(readings)}; say what was meant in review.xlsx",
                    result.student,
                )


def decision_on(
    key: Key,
    student: str,
    id: str,
    typed: str,
    meant: str = "",
    marks: str = "",
    comment: str = "",
    *,
    on: Sheet | None = None,
) -> Decision:
    """The teacher's words about the answer `typed` in blank `id`, checked.

    With no words, it withdraws their earlier decision.
    """
    # After a quiz, the sheet that was answered is not the one in the key.
    sheet, meant, marks = on or key.sheet[student], meant.strip(), marks.strip()
    if meant:
        verdict = mark_sheet(key, sheet, {id: meant})[id]
        if verdict.status is Status.UNREADABLE:
            raise InputError(f"'{quoted(meant)}' cannot be read either. {verdict.reason}")
    if len(comment) > MAX_COMMENT_LENGTH:
        raise InputError(f"the comment is over {MAX_COMMENT_LENGTH:,} characters; shorten it")
    worth = next(blank.marks for blank in key.blanks(sheet) if blank.id == id)
    credit = str(_credit(marks, worth)) if marks else None
    return Decision(student, sheet.code, id, typed, meant, credit, comment.strip())


def _credit(marks: str, worth: Fraction) -> Fraction:
    if not worth:
        raise InputError("this blank is worth no marks; leave `marks` empty")
    with suppress(Unreadable):
        value = read_answer(marks, Kind.NUMBER)[-1].value
        # A percentage could be of the blank's marks, or a way to write a number.
        if type(value) is Rational and len(str(value)) <= _MAX_MARKS_LENGTH and "%" not in marks:
            given = Fraction(str(value))
            if given == Fraction(shown(worth)) and given:
                return Fraction(1)
            if 0 <= given <= worth:
                return given / worth
    raise InputError(f"marks '{quoted(marks)}': give a number from 0 to {shown(worth)}")


def _cases(key: Key, result: Result) -> Iterator[Case]:
    outdated = {decision.blank: decision for decision in result.outdated}
    for id, marked in result.blanks.items():
        about = (id, marked.typed.strip(), marked.blank.marks)
        if old := outdated.get(id):
            note = (
                f"Not applied: you decided on '{quoted(old.typed)}'. "
                "Type yes under `confirm` to apply it to this answer, or change it, or clear it."
            )
            yield Case("changed", *about, note, *_words(old, marked))
        elif marked.needs_review:
            words = _words(marked.decision, marked) if marked.decision else ()
            yield Case("to review", *about, _advice(key, result, marked), *words)
        elif marked.decision:
            outcome = "your marks" if marked.overridden else marked.verdict.status
            note = f"Earns {shown(marked.marks, marked.blank.marks)} ({outcome})."
            yield Case("decided", *about, note, *_words(marked.decision, marked))


def _words(decision: Decision, marked: Marked) -> tuple[str, str, str]:
    """A decision as the teacher would type it."""
    marks = ""
    if decision.credit and marked.blank.marks:
        exact = Fraction(decision.credit) * marked.blank.marks
        marks = str(shown(exact) if Fraction(shown(exact)) == exact else exact)
    return decision.meant, marks, decision.comment


def _advice(key: Key, result: Result, marked: Marked) -> str:
    """It names the reading of a date that fits the sheet, and so parts sheets that differ."""
    if not (readings := _fractions_behind(marked.typed)):
        return marked.verdict.reason
    answers = {id: one.verdict.typed for id, one in result.blanks.items()}
    id, date = marked.blank.id, f"A date, perhaps made from {' or '.join(readings)}."
    for reading in readings:
        verdict = mark_sheet(key, result.sheet, answers | {id: reading})[id]
        if verdict.status in (Status.CORRECT, Status.CARRIED):
            return f"{date} For the students in this row, {reading} would be {verdict.status}."
    return f"{date} For the students in this row, no reading would be right."


def _fractions_behind(typed: str) -> tuple[str, ...]:
    try:
        read_answer(typed, Kind.NUMBER)
    except Unreadable as refusal:
        if refusal.date and isinstance(refusal.detail, tuple):
            return refusal.detail
    return ()
