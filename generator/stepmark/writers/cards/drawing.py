"""New numbers for drills: small, certified, and on no sheet that has been issued."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from stepmark.course.drawing import Drawer
from stepmark.course.key import Key
from stepmark.course.practice import drawer_for
from stepmark.errors import InputError, unknown
from stepmark.exercises.exercise import BLANKS, LEVELS, Choice, Level
from stepmark.exercises.library import Library
from stepmark.exercises.steps import Step, work
from stepmark.notation.text import restored
from stepmark.notation.values import Value, Values, entries
from stepmark.writers.cards.drill import Drill

TRIES_AT_A_LEVEL = 25
_COMPARED = 5

Settings = tuple[tuple[str, Choice], ...]


class Drills:
    """Draws for any step of any exercise. The same seed and keys give the same numbers."""

    def __init__(self, seed: str, keys: Iterable[Key] = (), exercises: Path | None = None) -> None:
        """No drill has the numbers of a sheet in `keys`."""
        self._seed, self._keys, self._exercises = seed, tuple(keys), exercises
        self.drawer = cache(self._drawer)
        self._values, self._issued = cache(self._drawn), cache(self._issued_under)

    def specimen(self, drawer: Drawer, name: str) -> Drill:
        """A draw that no seed changes, for choosing steps and for cards that show no numbers."""
        steps = {step.name: step for step in drawer.question.steps if not step.quiet}
        if name not in steps:
            raise InputError(unknown(f"step of {drawer.exercise.name}", name, steps))
        return Drill(drawer.question, steps[name], self._values(drawer, "specimen"))

    def fresh(self, drawer: Drawer, step: Step) -> Iterator[Drill]:
        """Drills on `step`, the easiest first, each with numbers of its own."""
        seen = set()
        for source, like in self._sources(drawer, step):
            data = source.exercise.distinct or tuple(source.question.symbols)
            for attempt in range(TRIES_AT_A_LEVEL):
                drill = Drill(
                    source.question, like, self._values(source, f"{self._seed} {attempt}")
                )
                numbers = _numbers(drill.inputs, drill.values)
                if numbers not in seen and not self._is_issued(drill.values, data, drill.inputs):
                    seen.add(numbers)
                    yield drill
                    if not drill.inputs:
                        return

    def is_constant(self, drawer: Drawer, step: Step) -> bool:
        """Whether new numbers seem to leave a step's answer as it is."""
        draws = (self._values(drawer, f"specimen {number}") for number in range(_COMPARED))
        return len({values[step.name] for values in draws}) == 1

    def _sources(self, drawer: Drawer, step: Step) -> Iterator[tuple[Drawer, Step]]:
        """The step at each level. One that hides a mistake, as a start at 0 may, comes last."""
        last = [(drawer, step)]
        for level in LEVELS:
            other = self.drawer(drawer.exercise.name, level, conventions(drawer.question.settings))
            alike = (one for one in other.question.steps if one.asked and _is_like(one, step))
            if like := next(alike, None):
                if any((like.name, mistake) in other.standard.hidden for mistake in like.mistakes):
                    last.append((other, like))
                else:
                    yield other, like
        yield from last

    def _is_issued(self, values: Values, *groups: tuple[str, ...]) -> bool:
        return any(names and _numbers(names, values) in self._issued(names) for names in groups)

    def _issued_under(self, names: tuple[str, ...]) -> set[Value]:
        return {_numbers(names, values) for values in self._sheets if values.keys() >= set(names)}

    @cached_property
    def _sheets(self) -> list[Values]:
        """The values of each question on each sheet, and the givens that a teacher has fixed."""
        found: list[Values] = []
        for key in self._keys:
            for question in key.questions:
                found.append({name: restored(text) for name, text in question.fixed.items()})
            for variant in (variant for sheet in key.sheets for variant in sheet.questions):
                if BLANKS not in variant.givens:
                    question = key.question[variant.id]
                    found.append(work(question.steps, question.known(variant)))
        return found

    def _drawer(self, exercise: str, level: Level, settings: Settings) -> Drawer:
        return drawer_for(exercise, level, dict(settings), exercises=self._exercises)

    def _drawn(self, drawer: Drawer, seed: str) -> Values:
        return drawer.question.values(drawer.draw(f"cards {drawer.exercise.name} {seed}")[0])


def require_exercises(key: Key, own: Path | None) -> None:
    """A key is enough to mark an exercise, but not to draw new numbers for it."""
    if missing := {question.exercise for question in key.questions} - set(Library(own).names()):
        name = min(missing)
        raise InputError(f"new drills need the exercise '{name}'; give its folder with --exercises")


def conventions(settings: Mapping[str, Choice]) -> Settings:
    """The settings that change the method. A number changes only how long the work is."""
    return tuple((name, choice) for name, choice in settings.items() if type(choice) is not int)


def _is_like(one: Step, other: Step) -> bool:
    return (one.prose or one.name) == (other.prose or other.name)


def _numbers(names: tuple[str, ...], values: Values) -> Value:
    """The same points in another order have the same answers, so order does not count."""
    return tuple(tuple(sorted(map(str, entries(values[name])))) for name in names)
