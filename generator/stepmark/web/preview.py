"""How an answer is being read, shown under its blank. It says nothing of whether it is right."""

from dataclasses import dataclass

from stepmark.course.key import Question
from stepmark.course.marking import read_blank
from stepmark.notation.reading import Unreadable, is_blank
from stepmark.phrases import Language
from stepmark.writers.views.feedback import typeset
from stepmark.writers.views.sheet import BlankView


@dataclass(frozen=True)
class Preview:
    readings: tuple[tuple[str, str], ...] = ()
    """Each as plain text, and as LaTeX if it can be set. `1,500` has two."""
    unreadable: str = ""
    """Why there is none."""


def preview(question: Question, blank: BlankView, typed: str, language: Language) -> Preview:
    if blank.options or is_blank(typed):
        return Preview()
    try:
        readings = read_blank(question, step_name(question, blank), blank.kind, typed)
    except Unreadable as refusal:
        return Preview(unreadable=refusal.reason(language))
    return Preview(tuple((reading.text, typeset(reading.text)) for reading in readings))


def step_name(question: Question, blank: BlankView) -> str:
    return blank.id.removeprefix(f"{question.id}.")
