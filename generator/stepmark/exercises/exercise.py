"""An exercise: givens that know how to be drawn, steps, and a second opinion from NumPy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any, Literal, TypeAlias, get_args

from stepmark.exercises.prose import Prose
from stepmark.exercises.steps import Step
from stepmark.notation.values import Kind
from stepmark.phrases import Language

Level = Literal["easy", "standard", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)

Choice: TypeAlias = bool | int | str
Known: TypeAlias = Mapping[str, Any]
"""By name: `level`, the settings, and the givens so far."""

BLANKS = "blanks"
"""A given of this name lists the steps that a variant asks, out of a larger bank."""


@dataclass(frozen=True)
class Given:
    name: str
    symbol: str
    draw: Callable[[Random, Known], Any]
    """Returns integers or fractions, alone or in lists, or `None` to start the variant again."""
    kind: Kind = Kind.NUMBER


@dataclass(frozen=True)
class Setting:
    """Something that a teacher chooses for a question, the same on every sheet."""

    name: str
    about: str
    choices: Sequence[Choice]
    default: Choice | Mapping[Level, Choice]

    def default_at(self, level: Level) -> Choice:
        return self.default[level] if isinstance(self.default, Mapping) else self.default


@dataclass(frozen=True)
class Figure:
    """The picture in a worked solution. Its fields are formulas."""

    points: str
    curves: Mapping[str, str]
    """Polynomials' coefficients, the constant first, by their entry in the prose's `legend`."""


@dataclass(frozen=True)
class Exercise:
    name: str
    _: KW_ONLY
    topic: str
    """The concept that it practises."""
    givens: Sequence[Given]
    steps: Sequence[Step] | Callable[[Known], Sequence[Step]]
    """The steps, or a function that unrolls them from the level and the settings."""
    check: Callable[[Known], Mapping[str, Any]] | None
    """Works every asked step again from float givens, by another method. An expression is
    returned as a function of the unknowns. Only an exercise with no numbers goes without."""
    settings: Sequence[Setting] = ()
    unknowns: tuple[str, ...] = ()
    needs: Mapping[str, str] = field(default_factory=dict)
    """What any givens must meet to have a solution: the remedy, and the formula that holds."""
    wants: Mapping[str, str] = field(default_factory=dict)
    """What a drawn variant must meet to be worth setting: a description, and a formula."""
    distinct: tuple[str, ...] = ()
    """The givens that no two students share. By default, all of them taken together."""
    figure: Figure | None = None
    prose: Callable[[], dict[Language, Prose]] | None = None
    """Builds the words, for an exercise that has no prose file of its own."""

    def steps_for(self, settings: Known) -> tuple[Step, ...]:
        return tuple(self.steps(settings) if callable(self.steps) else self.steps)
