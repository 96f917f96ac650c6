"""What makes a variant fit to set, and the second opinion on its answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from math import isclose, prod
from typing import Any

import numpy as np

from stepmark.exercises.exercise import Exercise, Known
from stepmark.exercises.steps import Step
from stepmark.marking.rounding import apart
from stepmark.marking.scheme import Method, Scheme
from stepmark.notation.values import (
    EXPRESSIONS,
    Kind,
    Rational,
    Undefined,
    Value,
    Values,
    coefficients,
    each,
    entries,
    kind_of,
)

# An irrational number is written to a few figures, however long its approximation is.
_LONGEST_ENTRY = 40
_IRRATIONAL_DIGITS = 6


def holds(test: Callable[[Values], Value], values: Values) -> bool:
    try:
        return all(entries(test(values)))
    except Undefined:
        return False


def digits(values: Values, asked: Sequence[str]) -> int:
    """How many digits the answers have: a measure of how much arithmetic they take."""
    total = 0
    for entry in entries(tuple([values[name] for name in asked])):
        for number in coefficients(entry).values() if isinstance(entry, EXPRESSIONS) else [entry]:
            if type(number) is Rational:
                length = len(str(abs(number))) - (number.denominator != 1)
                total += length if length < _LONGEST_ENTRY else _IRRATIONAL_DIGITS
    return total


class Mistakes:
    """Finds the listed mistakes that a variant would hide from the marker."""

    def __init__(self, steps: Sequence[Step], figures: int) -> None:
        scheme, asked = Scheme(steps), [step.name for step in steps if step.asked]
        self._figures = figures
        self._counts = {step.name for step in steps if step.count}
        self._methods = {
            name: {
                mistake: _from_the_mistake_on(method, mistake)
                for mistake, method in scheme.methods(name, frozenset(asked)).mistaken.items()
            }
            for name in asked
        }

    def hidden(self, values: Values, asked: Sequence[str]) -> Iterator[tuple[str, ...]]:
        """A step with a mistake that looks right there, or with two that look alike."""
        for name in asked:
            figures = None if name in self._counts else self._figures
            made = {}
            for mistake, method in self._methods[name].items():
                try:
                    made[mistake] = method(values)
                except Undefined:
                    yield name, mistake
                    continue
                # At one figure fewer, or it would be marked as imprecise.
                if not apart(made[mistake], values[name], figures, coarsely=True):
                    del made[mistake]
                    yield name, mistake
            for one, other in combinations(made, 2):
                if not apart(made[one], made[other], figures):
                    yield name, one, other


def _from_the_mistake_on(method: Method, mistake: str) -> Method:
    first = next(i for i, (step, _) in enumerate(method.lines) if mistake in step.mistakes)
    return replace(method, lines=method.lines[first:])


def disagreements(
    exercise: Exercise, settings: Known, values: Values, asked: Sequence[str]
) -> Iterator[str]:
    """Where NumPy, working from the givens by another method, gets something else."""
    if exercise.check is None:
        return
    givens = {given.name: _floats(values[given.name]) for given in exercise.givens}
    found = exercise.check({**settings, **givens})
    for name in asked:
        # A teacher may ask for a step that the author only meant to be shown on the way.
        if name in found and not _agrees(values[name], found[name], exercise.unknowns):
            yield f"step '{name}': its formula gives {values[name]}, but NumPy gives {found[name]}"
    for step in exercise.steps_for(settings) if not found.keys() >= set(asked) else ():
        if step.asked and step.name not in found:
            yield f"step '{step.name}': `check` does not work it out"


def _floats(value: Value) -> Any:
    if kind_of(entries(value)[0]) is Kind.CHOICE:
        return value
    return np.array(each(float, value)) if isinstance(value, tuple) else float(value)


def _agrees(exact: Value, found: Any, unknowns: Sequence[str]) -> bool:
    if callable(found):
        places = [
            {name: start + 0.7 * place for place, name in enumerate(unknowns)}
            for start in (-1.3, 0.4, 2.9)
        ]
        return all(_close(_at(exact, place), found(*place.values())) for place in places)
    if isinstance(exact, tuple):
        same_length = np.ndim(found) > 0 and len(found) == len(exact)
        return same_length and all(_agrees(*pair, ()) for pair in zip(exact, found, strict=True))
    if isinstance(exact, bool | str):
        return bool(exact == found)
    return not np.ndim(found) and _close(float(exact), found)


def _at(expression: Value, place: Mapping[str, float]) -> float:
    if hasattr(expression, "denom"):
        return _at(expression.numer, place) / _at(expression.denom, place)
    return sum(
        float(number) * prod(place[name] ** power for name, power in term)
        for term, number in coefficients(expression).items()
    )


def _close(exact: float, found: Any) -> bool:
    return isclose(exact, found, rel_tol=1e-6, abs_tol=1e-8)
