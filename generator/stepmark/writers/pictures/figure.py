"""The picture in a worked solution, laid out for the template `figure.svg`."""

from collections.abc import Mapping, Sequence
from functools import reduce
from math import ceil, floor, log10

from msgspec import Struct

Point = tuple[float, float]

WIDTH, HEIGHT = 300, 190
_MAX_TICKS = 7
_SEGMENTS = 40


class Curve(Struct, frozen=True):
    legend: str
    """Markdown."""
    path: tuple[Point, ...]


class Plot(Struct, frozen=True):
    """Places are measured from the top left corner of the plotting area."""

    points: tuple[Point, ...]
    curves: tuple[Curve, ...]
    residuals: tuple[tuple[float, float, float], ...]
    """From each point to the first curve: across, down to the point, down to the curve."""
    x_ticks: tuple[tuple[float, str], ...]
    y_ticks: tuple[tuple[float, str], ...]
    axes: tuple[str, ...]
    width: int = WIDTH
    height: int = HEIGHT


def plot(
    points: Sequence[Sequence[float]],
    curves: Mapping[str, Sequence[float]],
    axes: tuple[str, ...] = (),
) -> Plot:
    """`points`, and polynomials by their legend, each as coefficients with the constant first."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    # A line that has diverged leaves the frame, rather than squashing the points flat.
    reach = 2 * (max(ys) - min(ys) or 1)
    heights = [_height(curve, x) for curve in curves.values() for x in xs]
    across = Scale.round(xs, 0, WIDTH)
    down = Scale.round(
        ys + [y for y in heights if min(ys) - reach < y < max(ys) + reach], HEIGHT, 0
    )

    def path(curve: Sequence[float]) -> tuple[Point, ...]:
        segments = _SEGMENTS if len(curve) > 2 else 1
        steps = (
            across.low + (across.high - across.low) * n / segments for n in range(segments + 1)
        )
        return tuple([(across(x), down(_height(curve, x))) for x in steps])

    first = next(iter(curves.values()), None)
    return Plot(
        points=tuple([(across(x), down(y)) for x, y in points]),
        curves=tuple([Curve(legend, path(curve)) for legend, curve in curves.items()]),
        residuals=tuple(
            [(across(x), down(y), down(_height(first, x))) for x, y in points if first]
        ),
        x_ticks=across.ticks(),
        y_ticks=down.ticks(),
        axes=axes,
    )


class Scale(Struct, frozen=True):
    low: float
    high: float
    start: int
    end: int

    @classmethod
    def round(cls, values: Sequence[float], start: int, end: int) -> "Scale":
        """A scale that holds `values` with a margin round them."""
        low, high = min(values), max(values)
        margin = max(high - low, abs(high) * 1e-9) / 8 if high > low else abs(high) / 8 or 1
        return cls(low - margin, high + margin, start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> tuple[tuple[float, str], ...]:
        least = (self.high - self.low) / _MAX_TICKS
        power = 10.0 ** floor(log10(least))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= least)
        marked = (n * step for n in range(ceil(self.low / step), floor(self.high / step) + 1))
        return tuple([(self(value), f"{value:.10g}".replace("-", "−")) for value in marked])


def _height(coefficients: Sequence[float], x: float) -> float:
    return reduce(lambda higher, coefficient: higher * x + coefficient, reversed(coefficients), 0.0)
