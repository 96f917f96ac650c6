"""A question on its own, outside any assignment: for `solve`, `check`, drills and practice."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from stepmark.course.assignment import Entry
from stepmark.course.drawing import Drawer
from stepmark.course.key import Form
from stepmark.course.questions import set_question
from stepmark.errors import InputError, one_of, unknown
from stepmark.exercises.concepts import TOPICS
from stepmark.exercises.exercise import LEVELS, Level
from stepmark.exercises.library import Library


def drawer_for(
    name: str,
    level: Level = "standard",
    chosen: Mapping[str, Any] | None = None,
    form: Form = "blanks",
    exercises: Path | None = None,
) -> Drawer:
    """A drawer of the exercise `name`. `chosen` holds any of its givens and settings."""
    level = one_of(LEVELS, level, "level")
    library = Library(exercises)
    exercise = library.exercise(name)
    givens = dict(chosen or {})
    settings = {one.name: givens.pop(one.name) for one in exercise.settings if one.name in givens}
    names = [one.name for one in exercise.givens] + [one.name for one in exercise.settings]
    if strangers := givens.keys() - set(names):
        raise InputError(unknown(f"given or setting of {name}", min(strangers), names))
    entry = Entry(name, level=level, form=form, given=givens, settings=settings)
    return Drawer(exercise, set_question("q1", entry, exercise, library))


def as_taught(drawers: Iterable[Drawer]) -> list[Drawer]:
    """By topic, and then the shortest first. A teacher's own exercises come after all of ours."""
    ours = Library().names()

    def place(drawer: Drawer) -> tuple[bool, int, int]:
        name, topic = drawer.exercise.name, drawer.exercise.topic
        return name not in ours, (*TOPICS, topic).index(topic), len(drawer.question.steps)

    return sorted(drawers, key=place)
