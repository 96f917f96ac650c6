"""What a step comes to when it is worked from the student's own earlier answers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

from stepmark.marking.scheme import Method
from stepmark.marking.scrap_paper import Habit, rounding_products, rounding_steps, to_figures
from stepmark.notation.values import (
    Number,
    Rational,
    Undefined,
    Value,
    Values,
    each,
    entries,
    reshaped,
    shape,
)

# Each earlier answer may stand for up to three values; past this, the likeliest mixes suffice.
_MAX_MIXES = 81


@dataclass(frozen=True)
class Earlier:
    """An answer that differs from the key, as a later step may have used it."""

    typed: Value
    meant: Value
    """What it was before the student rounded it, as far as marking could tell."""
    margins: tuple[Number, ...]
    """For each entry, how far a value can be from it and still round to it."""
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
        names = self._differing(method)
        choices = [
            dict.fromkeys([self.earlier[name].typed, self.earlier[name].meant, self.truth[name]])
            for name in names
        ]
        for mix in islice(product(*choices), _MAX_MIXES):
            with suppress(Undefined):
                yield self._work(method, dict(zip(names, mix, strict=True)))

    def within_rounding(self, method: Method) -> Iterator[Outcome]:
        """The range that the step covers as each typed decimal moves within its rounding."""
        for own in self._as_typed(method):
            if not any(any(self.earlier[name].margins) for name in own):
                continue
            with suppress(Undefined):
                centre = self._work(method, own)
                meant = {name: self.earlier[name].meant for name in own}
                ends = [self._work(method, meant).value, *self._corners(method, own, centre.value)]
                if all(_comparable(end, centre.value) for end in ends):
                    columns = list(zip(*map(entries, ends), strict=True))
                    low, high = (reshaped(map(end, columns), centre.value) for end in (min, max))
                    yield Outcome(low, centre.origin, high)

    def _corners(self, method: Method, own: Values, centre: Value) -> list[Value]:
        """The lowest and highest corners, by adding up what each entry can do alone."""
        if not _comparable(centre, centre):
            raise Undefined("only numbers have a range")
        middle = low = high = entries(centre)
        for name, typed in own.items():
            for moved in _moved(typed, self.earlier[name].margins):
                ends = [method({**self.truth, **own, name: end}) for end in moved]
                if not all(_comparable(end, centre) for end in ends):
                    raise Undefined("the shape changes within the rounding")
                reach = list(zip(middle, *map(entries, ends), strict=True))
                low = [x + min(ends) - ends[0] for x, ends in zip(low, reach, strict=True)]
                high = [x + max(ends) - ends[0] for x, ends in zip(high, reach, strict=True)]
        return [reshaped(low, centre), reshaped(high, centre)]

    def _on_scrap_paper(self, method: Method, habits: Sequence[Habit]) -> Iterator[Outcome]:
        starts = self._as_typed(method)
        # Some go on with a figure more than they wrote in the blank.
        longer = to_figures(self.figures + 1)
        kept = {name: longer(self.earlier[name].meant) for name in self._differing(method)}
        if kept not in starts:
            starts.append(kept)
        for own, habit in product(starts, habits):
            with suppress(Undefined):
                yield self._work(method, own, habit)

    def _differing(self, method: Method) -> list[str]:
        return [name for name in method.inputs if name in self.earlier]

    def _as_typed(self, method: Method) -> list[Values]:
        """Every earlier answer as typed; then, if any was wrong, the right ones only."""
        typed = {name: self.earlier[name].typed for name in self._differing(method)}
        right = {name: value for name, value in typed.items() if not self.earlier[name].origin}
        return [typed] if len(right) == len(typed) else [typed, right]

    def _work(self, method: Method, own: Values, habit: Habit | None = None) -> Outcome:
        values = {**self.truth, **own}
        used = {name: self.earlier[name] for name in own if own[name] != self.truth[name]}
        invented = {name for name, answer in used.items() if answer.invented}
        if invented and _takes_the_work_out(method, values, invented):
            raise Undefined("an invented number leaves nothing to work out")
        origin = next((answer.origin for answer in used.values() if answer.origin), None)
        return Outcome(method(values, *habit) if habit else method(values), origin)


def _takes_the_work_out(method: Method, values: Values, invented: set[str]) -> bool:
    """Whether the result is zero or repeats an input, and not just by chance of the others."""

    def idle(values: Values) -> bool:
        result = method(values)
        if isinstance(result, bool | str):
            return False
        opposite = each(lambda entry: -entry, result)
        repeats = any(values[name] in (result, opposite) for name in method.inputs)
        return repeats or not any(entries(result))

    nudged = {
        name: values[name] + Rational(place, 97)
        for place, name in enumerate(method.inputs, 1)
        if name not in invented and isinstance(values[name], Rational)
    }
    return idle(values) and idle({**values, **nudged})


def _comparable(value: Value, other: Value) -> bool:
    return shape(value) == shape(other) and all(type(x) is Rational for x in entries(value))


def _moved(typed: Value, margins: Sequence[Number]) -> Iterator[list[Value]]:
    """For each rounded entry in turn, `typed` with that entry at either end of its margin."""
    flat = entries(typed)
    for place, margin in enumerate(margins):
        if margin:
            before, entry, after = flat[:place], flat[place], flat[place + 1 :]
            yield [reshaped([*before, entry + move, *after], typed) for move in (-margin, margin)]
