"""Which of a student's answers count, when they have handed in more than once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stepmark.course.key import Key, Sheet
from stepmark.course.marking import mark_sheet
from stepmark.grading.history import Received, file_of
from stepmark.grading.intake.assignment import listed
from stepmark.grading.submission import Problem, Submission
from stepmark.marking.verdict import Status
from stepmark.notation.reading import is_blank

_EVIDENCE = 2
"""How many more answers must fit a replaced sheet than the fresh one, to be taken as its own."""


@dataclass(frozen=True, slots=True)
class Counted:
    answers: dict[str, str]
    """By blank id. A blank that no submission had a place for is left out."""
    last: Submission | None
    """The submission that completed these answers. Sending the same again does not move it."""
    problems: tuple[Problem, ...] = ()


def counted(key: Key, sheet: Sheet, received: Sequence[Received]) -> Counted:
    """Each blank's answer from the latest submission that has a place for it."""
    notes = []
    own = []
    for one in received:
        if code := _other_sheet(key, sheet, one.submission, received):
            why = f"answers sheet {code}, which was replaced by {sheet.code}"
            notes.append(f"{one.submission.source}: {why}; it is not marked")
        else:
            own.append(one)
    answers: dict[str, str] = {}
    since: dict[str, Submission] = {}
    ordered = list(_in_order(own))
    for submission, corrected in ordered:
        if is_empty(submission.answers) and not is_empty(answers):
            notes.append(f"{submission.source}: is empty, so the earlier answers still count")
            continue
        changed = [
            id
            for id, text in submission.answers.items()
            if id not in answers or text.strip() != answers[id].strip()
        ]
        if displaced := [id for id in changed if not is_blank(answers.get(id, ""))]:
            notes.append(_second(submission, since[displaced[0]], displaced))
        answers |= submission.answers
        renewed = [id for id in submission.answers if corrected and id in since]
        since |= dict.fromkeys(changed, submission)
        since |= {id: submission for id in renewed if file_of(since[id]) == file_of(submission)}
    sources = {id(submission) for submission in since.values()}
    counting = [submission for submission, _ in ordered if id(submission) in sources]
    timed = [submission for submission in counting if submission.time]
    last = timed or counting or [submission for submission, _ in ordered]
    problems = (Problem(f"{sheet.student}: {note}", sheet.student) for note in dict.fromkeys(notes))
    return Counted(answers, last[-1] if last else None, tuple(problems))


def is_empty(answers: dict[str, str]) -> bool:
    return all(map(is_blank, answers.values()))


def _in_order(received: Sequence[Received]) -> Iterator[tuple[Submission, bool]]:
    """The one that counts comes last. Each says whether its file has been corrected."""
    if len(received) == 1:
        yield received[0].submission, False
        return
    newest = {file_of(one.submission): one.run for one in received}
    # A teacher corrects a table. A student's own file, saved again, goes by its time.
    outdated = [
        one
        for one in received
        if one.run < newest[file_of(one.submission)] and not one.submission.time_doubt
    ]
    yield from ((one.submission, False) for one in outdated)
    corrected = {file_of(one.submission) for one in outdated}
    current = [one.submission for one in received if one not in outdated]
    # One with no time keeps its place in the order of arrival; the others are sorted round it.
    by_time = iter(sorted((one.time, place) for place, one in enumerate(current) if one.time))
    for submission in current:
        submission = current[next(by_time)[1]] if submission.time else submission
        yield submission, file_of(submission) in corrected
        corrected.discard(file_of(submission))


def _second(new: Submission, old: Submission, blanks: Sequence[str]) -> str:
    if new.source == old.source:
        return f"{new.source} has changed at {listed(blanks)}; its latest answers count"
    why = "the latest by its time" if new.time and old.time and new.time > old.time else "the last"
    return (
        f"handed in more than once; {new.source} counts, as {why}, "
        f"and replaces {old.source} at {listed(blanks)}"
    )


def _other_sheet(
    key: Key, sheet: Sheet, submission: Submission, received: Sequence[Received]
) -> str | None:
    """The code of the replaced sheet that `submission` answers, if it does.

    A table with no codes is filed under the fresh sheet, whichever one its answers were for.
    """
    if submission.code != sheet.code:
        return submission.code
    if sheet.issue == 1:
        return None

    def right(on: Sheet) -> int:
        verdicts = mark_sheet(key, on, submission.answers).values()
        return sum(verdict.status is Status.CORRECT for verdict in verdicts)

    fresh = right(sheet)
    for old in key.replaced:
        if old.student == sheet.student:
            earlier = [
                one.submission.answers for one in received if one.submission.code == old.code
            ]
            if right(old) >= fresh + (0 if submission.answers in earlier else _EVIDENCE):
                return old.code
    return None
