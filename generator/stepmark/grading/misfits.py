"""Tables of another assignment's answers, which have no stamp or sheet code to give them away.

The answers do. Even a class that errs in every question has more answers right than
wrong, while answers to other numbers are right only by chance.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stepmark.course.key import Key, Sheet
from stepmark.course.marking import mark_sheet
from stepmark.grading.marks.counting import counted
from stepmark.grading.record.history import History, Received
from stepmark.grading.submission import Problem, Submission
from stepmark.marking.verdict import Status

_ROWS_TRIED = 30
_RIVALS_TRIED = 5
_FEWEST_WRONG = 10
_FEWEST_DISPLACED = 2
"""One student's second try counts, however bad it is."""
_FEWEST_TO_DOUBT = 5


@dataclass(frozen=True)
class Misfit:
    file: str
    since: int | None
    """The run from which its rows must not count. None if they take no right answers away."""

    @property
    def problem(self) -> Problem:
        if self.since is None:
            remedy = "if it is from another assignment, --withdraw it"
            return Problem(f"{self.file}: graded, but few of its answers are right; {remedy}")
        return Problem(
            f"{self.file}: not graded, since it seems to be from another assignment: few of its "
            "answers are right, and it would replace right ones; if it does belong here, add a "
            "column of sheet codes, or --withdraw the other answers"
        )


class _Contest(NamedTuple):
    """One student's rows in the file that is in doubt, and all that they have handed in."""

    suspects: Sequence[Received]
    received: Sequence[Received]


class _Tally(NamedTuple):
    """Blank ids. Left out are choices, often right by luck, and carried answers."""

    right: set[str]
    wrong: set[str]


def misfits(key: Key, history: History, given: Sequence[Submission]) -> Iterator[Misfit]:
    """Among the files in `history`, which has just taken in the submissions `given`."""
    recorded: dict[str, list[Received]] = defaultdict(list)
    for sheet in key.sheets:
        for one in history.received.get(sheet.student, ()):
            if one.submission.plain:
                recorded[one.submission.file].append(one)
    fresh: dict[str, list[Submission]] = defaultdict(list)
    for submission in given:
        if submission.plain:
            fresh[submission.file].append(submission)
    for file, rows in recorded.items():
        # Each week's download may have one name, so what it held in earlier runs is not in doubt.
        since = max(one.run for one in rows) if file in fresh else 0
        contests = _contests(history, [one for one in rows if one.run >= since])
        # The record takes only a file's new rows, but the file is judged whole.
        table = fresh.get(file) or [one.submission for one in rows]
        is_news = file in fresh and len(table) >= _FEWEST_TO_DOUBT
        if (is_news or len(contests) >= _FEWEST_DISPLACED) and _fits_nobody(key, table):
            if _displaces(key, contests[:_ROWS_TRIED]):
                yield Misfit(file, since)
            elif is_news:
                yield Misfit(file, None)


def _contests(history: History, suspects: Sequence[Received]) -> list[_Contest]:
    by_student: dict[str, list[Received]] = defaultdict(list)
    for one in suspects:
        by_student[one.submission.student].append(one)
    return [
        _Contest(own, history.received[student])
        for student, own in by_student.items()
        if len(own) < len(history.received[student])
    ]


def _fits_nobody(key: Key, table: Sequence[Submission]) -> bool:
    # One number in every blank is nobody's work on any assignment.
    worked = [one for one in table if len(set(one.answers.values()) - {""}) > 1]
    tried = worked[:: len(worked) // _ROWS_TRIED + 1]
    tallies = [_tally(key, key.sheet[one.student], one.answers) for one in tried]
    wrong = sum(len(tally.wrong) for tally in tallies)
    return wrong >= _FEWEST_WRONG and wrong > 2 * sum(len(tally.right) for tally in tallies)


def _displaces(key: Key, contests: Sequence[_Contest]) -> bool:
    """Whether the suspects spoil most of the right answers that they have a place for."""
    lost, kept = [], 0
    for suspects, received in contests:
        sheet = key.sheet[suspects[0].submission.student]
        rivals = [one for one in received if one not in suspects][-_RIVALS_TRIED:]
        rights = [_counting(key, sheet, [rival]).right for rival in rivals]
        right, rival = max(zip(rights, rivals, strict=True), key=lambda pair: len(pair[0]))
        after = _counting(key, sheet, [one for one in received if one in (rival, *suspects)])
        lost.append(len(right & after.wrong))
        kept += len(right & after.right & suspects[-1].submission.answers.keys())
    return sum(map(bool, lost)) >= _FEWEST_DISPLACED and sum(lost) > kept


def _counting(key: Key, sheet: Sheet, received: Sequence[Received]) -> _Tally:
    work = counted(key, sheet, received)
    return _tally(key, work.answered(sheet), work.answers)


def _tally(key: Key, sheet: Sheet, answers: dict[str, str]) -> _Tally:
    verdicts, tally = mark_sheet(key, sheet, answers), _Tally(set(), set())
    for blank in key.blanks(sheet):
        status = verdicts[blank.id].status
        if blank.variant.is_choice(blank.step.name):
            continue
        if status in (Status.CORRECT, Status.IMPRECISE):
            tally.right.add(blank.id)
        elif status in (Status.WRONG, Status.UNREADABLE):
            tally.wrong.add(blank.id)
    return tally
