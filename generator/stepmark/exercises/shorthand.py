"""Short ways to write the steps and settings that many exercises have."""

from dataclasses import replace
from typing import Any, TypeVar

from stepmark.exercises.exercise import Level
from stepmark.exercises.steps import Step

T = TypeVar("T")


def quiet(name: str, symbol: str, formula: str) -> Step:
    """A name for part of the givens, which is never printed."""
    return Step(name, symbol, formula, asked=False, quiet=True)


def choice(name: str, options: tuple[str, ...], formula: str, **more: Any) -> Step:
    """A blank whose answer is one of the labels in `options`."""
    return Step(name, "", formula, options=options, shown="", **more)


def numbered(k: int, *steps: Step) -> list[Step]:
    """The `k`th of several like runs of steps: `sse` becomes `sse2`, and keeps its prose."""
    return [replace(step, name=f"{step.name}{k}", prose=step.name, k=str(k)) for step in steps]


def when(wanted: bool, *steps: Step) -> tuple[Step, ...]:
    """Steps that only some levels or settings have."""
    return steps if wanted else ()


def by_level(easy: T, standard: T, hard: T) -> dict[Level, T]:
    return {"easy": easy, "standard": standard, "hard": hard}
