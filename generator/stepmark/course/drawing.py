"""Drawing a question's variants: sample the givens, and keep only what is fair to set."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from random import Random
from statistics import median_low
from typing import NamedTuple

from stepmark.course.certify import Mistakes, digits, holds
from stepmark.course.forms import present, worked_steps
from stepmark.course.key import Question, Variant
from stepmark.course.second_opinion import disagreements
from stepmark.errors import AuthorError, InputError, unknown
from stepmark.exercises.exercise import BLANKS, Exercise
from stepmark.exercises.library import author_fault
from stepmark.exercises.steps import Step, work
from stepmark.marking.scheme import Method, Scheme
from stepmark.notation.formula import formula
from stepmark.notation.functions import SYMBOLIC
from stepmark.notation.text import restored
from stepmark.notation.values import Rational, Undefined, Value, Values, entries, exact, unknowns

TRIES = 5000
_PROBES = 30
# Either side of the usual length, so that the longest key has under 1.5 times the shortest's.
_LEEWAY = 1.22
_MAX_CHECKED = 10**6


class Unsuitable(Exception):
    """Why one draw was thrown away."""


class TooFewVariants(InputError):
    """The tries ran out."""


class Standard(NamedTuple):
    """What this question's variants are like, learnt from a fixed sample of them."""

    digits: int
    hidden: frozenset[tuple[str, ...]]
    """The mistakes that the level or the teacher's own numbers hide, whatever is drawn."""


class Drawer:
    def __init__(
        self,
        exercise: Exercise,
        question: Question,
        figures: int = 3,
        supply: Callable[[Random], Values] | None = None,
    ) -> None:
        """`supply` draws some givens from elsewhere: a teacher's table, or another question."""
        self.exercise, self.question = exercise, question
        self._figures, self._supply = figures, supply
        self._steps = worked_steps(question)
        self._asked = tuple(step.name for step in self._steps if step.asked)
        self._settings = {"level": question.level, **question.settings}
        self._narrowed = not question.lines and self._steps != exercise.steps_for(self._settings)
        self._fixed = {name: restored(text) for name, text in question.fixed.items()}
        self._unknowns = unknowns(question.unknowns)
        self._irrational = any(formula(step.formula).irrational for step in self._steps)
        self._mistakes = Mistakes(self._steps, figures)
        self._hiding = defaultdict[str, int](int)
        if remedy := self._unmet(self._fixed):
            raise InputError(remedy)

    def draw(
        self,
        seed: str,
        taken: Container[Value] = (),
        shared: Values | None = None,
        tries: int = TRIES,
    ) -> tuple[Variant, Values]:
        """A certified variant whose `identity` is not `taken`, and its values."""
        rng = Random(seed)
        with self._blaming_the_author(seed):
            if self._fixed.keys() == self.question.symbols.keys():
                values = self._as_given()
            else:
                values = self._certified(rng, taken, shared, tries)
            asked = self._asked_in(values)
            if self._is_drawn(values):
                faults = disagreements(self.exercise, self._settings, values, asked)
                if fault := next(faults, None):
                    raise AuthorError(fault)
            if self._irrational:
                values = work(self._steps, values, operations=SYMBOLIC)
            variant = present(self.question, values, asked, self._figures, rng)
        return variant, values

    def identity(self, values: Values) -> Value | None:
        """What no two students share, unless the teacher has fixed it for them all."""
        names = self.exercise.distinct or self.question.symbols
        return tuple(values[name] for name in names if name not in self._fixed) or None

    def sample(self, rng: Random, shared: Values | None = None) -> dict[str, Value]:
        """One draw of the givens, solved, that meets the exercise's own conditions."""
        return self._sample(rng, shared, self._tests)

    def _sample(
        self, rng: Random, shared: Values | None, tests: Mapping[str, str]
    ) -> dict[str, Value]:
        supplied = shared or (self._supply(rng) if self._supply else {})
        known = {**self._settings, **supplied, **self._fixed}
        for given in self.exercise.givens:
            if given.name not in known:
                drawn = given.draw(rng, known)
                if drawn is None:
                    raise Unsuitable(f"'{given.name}' could not be drawn")
                known[given.name] = exact(drawn)
        givens = {name: known[name] for name in self.question.symbols}
        try:
            values = work(self._steps, {**self._unknowns, **givens})
        except Undefined as error:
            raise Unsuitable(self._unmet(givens) or str(error)) from None
        for description, test in tests.items():
            if not holds(formula(test), values):
                raise Unsuitable(f"not met: {description}")
        return values

    @cached_property
    def standard(self) -> Standard:
        probes = self._probes(self._tests)
        lengths = [digits(values, self._asked_in(values)) for values in probes]
        hidden = [set(self._hidden(values)) for values in probes]
        usual = median_low(lengths)
        if not self._fixed and not self.question.axes:
            if not self._narrowed:
                return Standard(usual, frozenset(set.intersection(*hidden)))
            # With only a few steps asked, their commonest length may be the one that hides most.
            fewest = min(hidden, key=len)
            fair = (n for n, items in zip(lengths, hidden, strict=True) if items == fewest)
            return Standard(median_low(fair), frozenset(fewest))
        # Numbers that we did not choose may hide a mistake nearly always, or always hide some.
        times = Counter(item for items in hidden for item in items)
        often = {item for item in times if 3 * times[item] >= len(probes)}
        rest = (items - often for items, n in zip(hidden, lengths, strict=True) if _near(n, usual))
        return Standard(usual, frozenset(often | min(rest, key=len)))

    @cached_property
    def _tests(self) -> Mapping[str, str]:
        """The needs, and the wants that the teacher's own numbers leave within reach."""
        needs, wants = self.exercise.needs, self.exercise.wants
        if not self._fixed and not self.question.axes:
            return {**needs, **wants}
        probes, kept = self._probes(needs), dict(needs)
        for want, test in wants.items():
            if meeting := [values for values in probes if holds(formula(test), values)]:
                probes, kept[want] = meeting, test
        return kept

    def _probes(self, tests: Mapping[str, str]) -> list[dict[str, Value]]:
        rng, failures, probes = Random(0), Counter[str](), list[dict[str, Value]]()
        while len(probes) < _PROBES and failures.total() < TRIES:
            try:
                probes.append(self._sample(rng, None, tests))
            except Unsuitable as reason:
                failures[str(reason)] += 1
        if not probes:
            raise self._none_found(failures)
        return probes

    def _certified(
        self, rng: Random, taken: Container[Value], shared: Values | None, tries: int
    ) -> dict[str, Value]:
        usual, excused = self.standard
        failures = Counter[str]()
        for _ in range(tries):
            try:
                values = self.sample(rng, shared)
                asked = self._asked_in(values)
                if self.identity(values) in taken:
                    raise Unsuitable("other students have the same numbers")
                if not _near(digits(values, asked), usual):
                    raise Unsuitable("the answers are unusually long or short")
                for hidden in self._hidden(values):
                    if hidden not in excused:
                        self._hiding[hidden[0]] += 1
                        raise Unsuitable(
                            f"the numbers hide {' or '.join(hidden[1:])} at '{hidden[0]}'"
                        )
                return values
            except Unsuitable as reason:
                failures[str(reason)] += 1
        raise self._none_found(failures)

    def _hidden(self, values: Values) -> Iterator[tuple[str, ...]]:
        asked = self._asked_in(values)
        if self._narrowed:
            # A choice with no blanks before it has too few answers to tell mistakes apart.
            asked = tuple(name for name in asked if not isinstance(values[name], bool | str))
        # Most draws are thrown away here, so look first where the others failed.
        likeliest = sorted(asked, key=self._hiding.__getitem__, reverse=True)
        return self._mistakes.hidden(values, likeliest)

    def _none_found(self, failures: Counter[str]) -> TooFewVariants:
        causes = "; ".join(cause for cause, _ in failures.most_common(3))
        remedies = ["choose a harder `level`", "deal a few `versions` round the class"]
        if self._fixed:
            remedies = ["fix fewer of the givens in `given`, or all of them"]
        elif self._supply:
            remedies.insert(0, "give it more rows, or other data")
        return TooFewVariants(
            f"{causes}. That leaves no further fair variant of {self.exercise.name}. "
            f"To widen the choice, {', or '.join(remedies)}"
        )

    def _as_given(self) -> dict[str, Value]:
        try:
            return work(self._steps, {**self._unknowns, **self._fixed})
        except Undefined as error:
            raise InputError(f"these givens have no solution: {error}; change them") from None

    def _asked_in(self, values: Values) -> tuple[str, ...]:
        names = tuple(entries(values[BLANKS])) if BLANKS in values else self._asked
        if strangers := set(names).difference(self._asked):
            raise InputError(unknown("question", min(strangers), self._asked))
        return names

    @cached_property
    def _needs(self) -> dict[str, Method]:
        scheme, needs = Scheme(self._steps), self.exercise.needs
        return {remedy: scheme.method(Step("", "", needs[remedy]), frozenset()) for remedy in needs}

    def _unmet(self, givens: Values) -> str:
        """The remedy for the first need that these givens are enough to break."""
        known = {**self._unknowns, **givens}
        for remedy, test in self._needs.items():
            if set(test.inputs) <= known.keys() and not holds(test, known):
                return remedy
        return ""

    def _is_drawn(self, values: Values) -> bool:
        """Whether the data is ours, and of a size at which floats can check it."""
        numbers = entries(tuple(values[name] for name in self.question.symbols))
        sizes = (max(abs(x), x.denominator) for x in numbers if isinstance(x, Rational))
        return self.identity(values) is not None and max(sizes, default=0) < _MAX_CHECKED

    @contextmanager
    def _blaming_the_author(self, seed: str) -> Iterator[None]:
        where = f"exercise '{self.exercise.name}', seed {seed}"
        try:
            yield
        except AuthorError as error:
            raise AuthorError(f"{where}, {error}") from error
        except InputError:
            raise
        except Exception as error:
            if isinstance(error, OverflowError) and self._fixed:
                remedy = "use smaller numbers, or fix all of the givens"
                raise InputError(f"the givens are too large to draw others for; {remedy}") from None
            # Samplers and checks are the author's Python, and may raise anything.
            raise AuthorError(f"{where}: {author_fault(error)}") from error


def _near(length: int, usual: int) -> bool:
    return usual / _LEEWAY <= length <= usual * _LEEWAY
