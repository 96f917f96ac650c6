"""What a visitor got wrong in practice. It lives in their own cookie; the server keeps nothing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from stepmark.exercises.exercise import LEVELS, Level
from stepmark.exercises.steps import mistakes_of
from stepmark.grading.marks.results import Marked
from stepmark.marking.verdict import Status
from stepmark.web.shelf import Go, Shelf

MAX_MISSES = 30
"""The oldest give way, so that the cookie stays under a browser's 4 KB."""


class Missed(NamedTuple):
    exercise: str
    level: Level
    seed: str
    step: str
    mistake: str
    """Empty unless it is one that the exercise lists."""


def after(misses: Sequence[Missed], go: Go, marked: Iterable[Marked]) -> list[Missed]:
    """A miss is settled by getting its step right on other numbers, not by a second try."""
    name, listed = go.exercise.name, mistakes_of(go.question.steps)
    kept = list(misses)
    for one in marked:
        step, mistake = one.blank.step.name, one.verdict.mistake or ""
        earlier = [old for old in kept if (old.exercise, old.step) == (name, step)]
        if one.verdict.status is Status.CORRECT:
            kept = [old for old in kept if old not in earlier or old.seed == go.seed]
        elif one.verdict.status is Status.WRONG:
            new = Missed(name, go.question.level, go.seed, step, mistake * (mistake in listed))
            repeats = [old for old in earlier if old.mistake in ("", new.mistake)]
            kept = [*(old for old in kept if old not in repeats), new]
    return kept[-MAX_MISSES:]


def as_cookie(misses: Iterable[Missed]) -> str:
    return "|".join(":".join(miss) for miss in misses)


def from_cookie(cookie: str, shelf: Shelf) -> Iterator[Missed]:
    """Whatever fits none of today's exercises is left out."""
    for entry in cookie.split("|")[-MAX_MISSES:]:
        match entry.split(":"):
            case [name, level, seed, step, mistake] if name in shelf.questions and level in LEVELS:
                question = shelf.drawer(name, level).question
                if step in question.asked and mistake in ("", *mistakes_of(question.steps)):
                    yield Missed(name, question.level, seed, step, mistake)
