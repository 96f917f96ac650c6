"""A student's own pages: their sheet, its receipt, and what the teacher has released."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from stepmark.course.key import Question
from stepmark.grading.marks.counting import counted, is_empty
from stepmark.grading.marks.release import Release
from stepmark.grading.marks.results import mark_student
from stepmark.grading.submission import Submission
from stepmark.notation.reading import is_blank
from stepmark.web.guards import admit_student, classroom
from stepmark.web.pages import go_to, language, page, readings
from stepmark.web.preview import Preview, preview
from stepmark.web.standing import ONLINE, Standing, receipt_number
from stepmark.writers.views.feedback import feedback_view
from stepmark.writers.views.sheet import BlankView, header, sheet_view
from stepmark.writers.views.solution import solution_view

pages = Blueprint("student", __name__, url_prefix="/sheet/<secret>")


@pages.before_request
def _admit() -> None:
    g.sheet = admit_student()


@pages.get("/hand-in", endpoint="reloaded")
@pages.get("/")
def sheet() -> str:
    standing = _standing()
    # Answers that came in a file are shown too, or handing in here would replace them unseen.
    work = counted(classroom().key, g.sheet, standing.history.received.get(g.sheet.student, ()))
    handed_in = work.answers if work.answered(g.sheet) == g.sheet else {}
    # A closed sheet shows what counts, and not a later draft.
    draft = {} if standing.closed and handed_in else classroom().drafts.read(g.sheet)
    return _sheet_page({**handed_in, **draft})


@pages.post("/")
def save() -> str:
    """For a browser with no script, and for the Enter key, which must never hand in."""
    classroom().drafts.save(g.sheet, _posted())
    return _sheet_page(classroom().drafts.read(g.sheet), news="saved")


@pages.post("/reading")
def reading() -> str:
    """Saves the blank that is being typed in, and shows how it is read."""
    classroom().drafts.save(g.sheet, typed := _posted())
    return readings(_previews(typed))


@pages.post("/hand-in")
def hand_in() -> ResponseReturnValue:
    now, served = datetime.now().replace(microsecond=0), classroom()
    answers = dict.fromkeys((blank.id for _, blank in _blanks()), "") | _posted()
    served.drafts.save(g.sheet, answers)
    if is_empty(answers):
        return _sheet_page(answers, news="empty"), 422
    if "anyway" not in request.form and (doubts := _doubts(answers)):
        return _sheet_page(answers, doubts=doubts), 422
    submission = Submission(g.sheet.student, g.sheet.code, answers, ONLINE, now)
    with served.handing_in[g.sheet.student]:
        standing = _standing(now)
        # A double click, or a page sent again, costs no attempt.
        is_on_record = standing.latest_online and standing.attempts[-1].answers == answers
        if not is_on_record and not standing.closed:
            is_on_record = served.record.hand_in(submission, standing.rules.attempts)
    return go_to(".receipt") if is_on_record else (_sheet_page(answers, news="refused"), 409)


@pages.get("/receipt")
def receipt() -> ResponseReturnValue:
    standing = _standing()
    if (latest := standing.latest_online) is None:
        return go_to(".sheet")
    return _page(
        "receipt.html",
        standing,
        submission=latest,
        number=receipt_number(latest),
        attempt=len(standing.attempts) - standing.attempts[::-1].index(latest),
        is_late=bool(standing.rules.days_late(latest.student, latest.time)),
        blanks=[blank for _, blank in _blanks()],
    )


@pages.get("/results")
def results() -> ResponseReturnValue:
    key, standing = classroom().key, _standing()
    history, rules = standing.history, standing.rules
    # Once solutions are released nothing is held back, so the student's own history is enough.
    release = Release(key, history, rules, standing.now) if standing.sees_solutions else None
    result = mark_student(key, g.sheet.student, history, rules)
    if result and standing.sees_marks:
        feedback = feedback_view(key, result, release)
        return _page("results.html", standing, feedback=feedback, solution=None)
    if release and release.wanted == "solutions":
        solution = solution_view(key, result.sheet if result else g.sheet)
        return _page("results.html", standing, feedback=None, solution=solution)
    return go_to(".sheet")


def _standing(now: datetime | None = None) -> Standing:
    served = classroom()
    history = served.record.history(g.sheet.student)
    return Standing(g.sheet, history, served.rules, now or datetime.now())


def _blanks() -> Iterator[tuple[Question, BlankView]]:
    key, own = classroom().key, g.sheet
    if "view" not in g:
        g.view = sheet_view(key, own)
    for variant, question in zip(own.questions, g.view.questions, strict=True):
        yield from ((key.question[variant.id], blank) for blank in question.blanks)


def _posted() -> dict[str, str]:
    """The answers in the form. One from a page left open on a replaced sheet is refused."""
    form = request.form
    if form.get("code") != g.sheet.code:
        abort(409)
    return {blank.id: form[blank.id] for _, blank in _blanks() if blank.id in form}


def _previews(answers: Mapping[str, str]) -> dict[BlankView, Preview]:
    return {
        blank: preview(question, blank, answers[blank.id], language())
        for question, blank in _blanks()
        if blank.id in answers
    }


def _doubts(answers: Mapping[str, str]) -> list[tuple[str, str]]:
    """The label of each blank that is empty or unreadable, and why it cannot be read."""
    return [
        (blank.label, seen.unreadable)
        for blank, seen in _previews(answers).items()
        if seen.unreadable or is_blank(answers[blank.id])
    ]


def _sheet_page(answers: Mapping[str, str], **context: Any) -> str:
    previews = _previews({blank.id: answers.get(blank.id, "") for _, blank in _blanks()})
    return _page(
        "answering.html", _standing(), sheet=g.view, answers=answers, previews=previews, **context
    )


def _page(template: str, standing: Standing, **context: Any) -> str:
    return page(template, header=header(classroom().key, g.sheet), standing=standing, **context)
