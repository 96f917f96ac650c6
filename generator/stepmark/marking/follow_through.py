"""What a step comes to when it is worked from the student's own earlier answers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

from stepmark.marking.easy_numbers import takes_the_work_out
from stepmark.marking.ranges import ends_of, span
from stepmark.marking.scheme import Method
from stepmark.marking.scrap_paper import Habit, rounding_products, rounding_steps, to_figures
from stepmark.notation.reading import Reading
from stepmark.notation.values import Undefined, Value, Values

# Each earlier answer may stand for up to three values; past this, the likeliest mixes suffice.
_MAX_MIXES = 81


@dataclass(frozen=True, slots=True)
class Earlier:
    """An answer that may differ from the key, as a later step may have used it."""

    reading: Reading
    meant: Value
    """What it was before the student rounded it, as far as marking could tell."""
    sure: Value
    """The key, if an entry that equals it must be exact; otherwise `None`."""
    origin: str | None = None
    """The step where its error began, unless it was only rounded."""
    invented: bool = False
    """A wrong 0 or ±1."""


@dataclass(frozen=True)
class Outcome:
    """A value that an answer may be aiming at or, with `high`, the low end of a range of them."""

    value: Value
    origin: str | None = None
    high: Value = None


@dataclass(frozen=True)
class Reworking:
    truth: Values
    earlier: Mapping[str, Earlier]
    figures: int

    def outcomes(
        self, methods: Sequence[Method], decimal: bool, in_full: bool
    ) -> Iterator[Outcome]:
        """The likeliest first. Only a decimal can come of rounding that was not written down."""
        for method in methods:
            yield from self.exactly(method)
        if decimal:
            for method in methods:
                yield from self.within_rounding(method)
            for method in methods:
                if not all(step.quiet for step, _ in method.lines[:-1]):
                    yield from self._on_scrap_paper(method, rounding_steps(self.figures))
        # Rounded products often leave a short decimal, which must not excuse rounding too far.
        if in_full:
            for method in methods:
                yield from self._on_scrap_paper(method, rounding_products(self.figures))

    def exactly(self, method: Method) -> Iterator[Outcome]:
        """From every mix of the earlier answers as typed, as meant, and as in the key."""
        used = self._used_by(method)
        choices = [
            dict.fromkeys([answer.reading.value, answer.meant, self.truth[name]])
            for name, answer in used.items()
        ]
        for mix in islice(product(*choices), _MAX_MIXES):
            with suppress(Undefined):
                yield self._work(method, dict(zip(used, mix, strict=True)))

    def within_rounding(self, method: Method) -> Iterator[Outcome]:
        """The range that the step covers as each typed decimal moves within its rounding."""
        for own in self._as_typed(method):
            with suppress(Undefined):
                yield self._range(method, own)

    def _range(self, method: Method, own: Values) -> Outcome:
        used = {name: self.earlier[name] for name in own}
        ends = {name: [*ends_of(one.reading, one.sure, self.figures)] for name, one in used.items()}
        if not any(ends.values()):
            raise Undefined("nothing was rounded")
        centre = self._work(method, own)
        meant = self._work(method, {name: one.meant for name, one in used.items()})
        low, high = span(
            lambda moved: method({**self.truth, **own, **moved}), ends, centre.value, meant.value
        )
        return Outcome(low, centre.origin, high)

    def _on_scrap_paper(self, method: Method, habits: Sequence[Habit]) -> Iterator[Outcome]:
        starts = self._as_typed(method)
        # Some go on with a figure more than they wrote in the blank.
        longer = to_figures(self.figures + 1)
        kept = {name: longer(answer.meant) for name, answer in self._used_by(method).items()}
        if kept not in starts:
            starts.append(kept)
        for own, habit in product(starts, habits):
            with suppress(Undefined):
                yield self._work(method, own, habit)

    def _used_by(self, method: Method) -> dict[str, Earlier]:
        return {name: self.earlier[name] for name in method.inputs if name in self.earlier}

    def _as_typed(self, method: Method) -> list[Values]:
        """Every earlier answer as typed; then, if any was wrong, the right ones only."""
        typed = {name: answer.reading.value for name, answer in self._used_by(method).items()}
        right = {name: value for name, value in typed.items() if not self.earlier[name].origin}
        return [typed] if len(right) == len(typed) else [typed, right]

    def _work(self, method: Method, own: Values, habit: Habit | None = None) -> Outcome:
        values = {**self.truth, **own}
        used = {name: self.earlier[name] for name in own if own[name] != self.truth[name]}
        invented = {name for name, answer in used.items() if answer.invented}
        if invented and takes_the_work_out(method, values, invented):
            raise Undefined("an invented number leaves nothing to work out")
        origin = next((answer.origin for answer in used.values() if answer.origin), None)
        return Outcome(method(values, *habit) if habit else method(values), origin)
