"""A student's own pages: their sheet, its receipt, and what the teacher has released."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, cast

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from stepmark.grading.marks.counting import is_empty
from stepmark.grading.marks.release import Release
from stepmark.notation.reading import is_blank
from stepmark.web.guards import admit_student
from stepmark.web.pages import classroom, go_to, page, readings
from stepmark.web.preview import Preview, previews
from stepmark.web.standing import Standing, receipt_number
from stepmark.writers.views.feedback import feedback_view
from stepmark.writers.views.sheet import BlankView, SheetView, header, sheet_view
from stepmark.writers.views.solution import solution_view

_LINE_BREAK = "↵"
"""Stands in for one in a box. A browser would drop it, and run a matrix's rows together."""

pages = Blueprint("student", __name__, url_prefix="/sheet/<secret>")


@pages.before_request
def _admit() -> None:
    g.sheet = admit_student()


@pages.get("/hand-in", endpoint="reloaded")
@pages.get("/")
def sheet() -> str:
    standing = classroom().standing(g.sheet)
    # Answers that came in a file are shown too, or handing in here would replace them unseen.
    handed_in = standing.answers
    # A closed sheet shows what counts, and not a later draft.
    draft = {} if standing.closed and handed_in else classroom().drafts.read(g.sheet)
    return _sheet_page(handed_in | draft)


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
    answers = dict.fromkeys(_blanks(), "") | _posted()
    served.drafts.save(g.sheet, answers)
    if is_empty(answers):
        return _sheet_page(answers, news="empty"), 422
    if "anyway" not in request.form and (doubts := _doubts(answers)):
        return _sheet_page(answers, doubts=doubts), 422
    if not served.hand_in(g.sheet, answers, now):
        return _sheet_page(answers, news="refused"), 409
    return go_to(".receipt")


@pages.get("/receipt")
def receipt() -> ResponseReturnValue:
    standing = classroom().standing(g.sheet)
    if (latest := standing.latest_online) is None:
        return go_to(".sheet")
    return _page(
        "receipt.html",
        standing,
        submission=latest,
        number=receipt_number(latest),
        attempt=len(standing.attempts) - standing.attempts[::-1].index(latest),
        is_late=bool(standing.rules.days_late(latest.student, latest.time)),
        blanks=_blanks().values(),
    )


@pages.get("/results")
def results() -> ResponseReturnValue:
    standing = classroom().standing(g.sheet)
    key, result, release = standing.key, standing.result, None
    if standing.sees_solutions:
        # Nothing is held back once they are released, so the student's own history is enough.
        release = Release(key, standing.history, standing.rules, standing.now)
    if result and standing.sees_marks:
        feedback = feedback_view(key, result, release)
        return _page("results.html", standing, feedback=feedback, solution=None)
    if release and release.wanted == "solutions":
        solution = solution_view(key, result.sheet if result else g.sheet)
        return _page("results.html", standing, feedback=None, solution=solution)
    return go_to(".sheet")


def _view() -> SheetView:
    """Made once in a request, and only by the pages that need it."""
    if "view" not in g:
        g.view = sheet_view(classroom().key, g.sheet)
    return cast(SheetView, g.view)


def _blanks() -> dict[str, BlankView]:
    return {blank.id: blank for question in _view().questions for blank in question.blanks}


def _posted() -> dict[str, str]:
    """The answers in the form. One from a page left open on a replaced sheet is refused."""
    form = request.form
    if form.get("code") != g.sheet.code:
        abort(409)
    return {id: form[id].replace(_LINE_BREAK, "\n") for id in _blanks() if id in form}


def _previews(answers: Mapping[str, str]) -> dict[BlankView, Preview]:
    key, seen = classroom().key, dict[BlankView, Preview]()
    for variant, view in zip(g.sheet.questions, _view().questions, strict=True):
        seen |= previews(key.question[variant.id], view, answers)
    return seen


def _doubts(answers: Mapping[str, str]) -> list[tuple[str, str]]:
    """The label of each blank that is empty or unreadable, and why it cannot be read."""
    return [
        (blank.label, seen.unreadable)
        for blank, seen in _previews(answers).items()
        if seen.unreadable or is_blank(answers[blank.id])
    ]


def _sheet_page(answers: dict[str, str], **context: Any) -> str:
    return _page(
        "answering.html",
        classroom().standing(g.sheet),
        sheet=_view(),
        answers={id: _LINE_BREAK.join(text.splitlines()) for id, text in answers.items()},
        previews=_previews(dict.fromkeys(_blanks(), "") | answers),
        **context,
    )


def _page(template: str, standing: Standing, **context: Any) -> str:
    return page(template, header=header(standing.key, g.sheet), standing=standing, **context)
