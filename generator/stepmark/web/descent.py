"""The picture behind the learning-rate slider: where descent goes on a variant's own loss."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from stepmark.web.shelf import Go
from stepmark.writers.pictures.figure import HEIGHT, WIDTH, Plot, Scale
from stepmark.writers.pictures.landscape import Landscape, Pair, landscape

STEPS = 15
PERCENTS = range(2, 121, 2)
"""The slider's places, in hundredths of the rate at which descent begins to diverge."""

_FIRST_PERCENT = 20


@dataclass(frozen=True)
class Descent:
    """Pairs are places in the `frame`."""

    percent: int
    rate: float
    first_loss: float
    last_loss: float
    frame: Plot
    contours: list[list[Pair]]
    path: list[Pair]
    best: Pair
    steps: int = STEPS
    percents: range = PERCENTS


def descends(go: Go) -> bool:
    return go.variant.givens.keys() >= {"points", "w0"}


def descent(go: Go, percent: int = _FIRST_PERCENT) -> Descent:
    known = go.question.known(go.variant)
    points = [(float(x), float(y)) for x, y in known["points"]]
    if "b0" in known:
        start, axes = (float(known["w0"]), float(known["b0"])), ("w", "b")
        rate = percent / 100 * landscape(points, start, 0, 0).limit
        found = landscape(points, start, rate, STEPS)
    else:
        found, axes = _through_the_origin(points, float(known["w0"]), percent / 100), ("w", "L")
    # The frame holds the contours alone, so that it keeps still while the slider moves.
    ws, heights = zip(*found.contours[-1], strict=True)
    across, down = Scale.round(ws, 0, WIDTH), Scale.round(heights, HEIGHT, 0)

    def placed(pairs: Iterable[Pair]) -> list[Pair]:
        return [(across(w), down(height)) for w, height in pairs]

    return Descent(
        percent=percent,
        rate=percent / 100 * found.limit,
        first_loss=found.losses[0],
        last_loss=found.losses[-1],
        frame=Plot((), (), (), across.ticks(), down.ticks(), axes),
        contours=list(map(placed, found.contours)),
        path=placed(found.path),
        best=placed([found.best])[0],
    )


def _through_the_origin(points: Sequence[Pair], start: float, share: float) -> Landscape:
    """With no intercept the loss is a parabola, so each pair is a slope and its loss."""
    squares = sum(x * x for x, _ in points)
    best = sum(x * y for x, y in points) / squares

    def at(times: float) -> Pair:
        w = best + times * (start - best)
        return w, sum((y - w * x) ** 2 for x, y in points) / len(points)

    path = [at((1 - 2 * share) ** step) for step in range(STEPS + 1)]
    parabola = [at(place / 20) for place in range(-28, 29)]
    return Landscape(at(0), [parabola], path, [loss for _, loss in path], len(points) / squares)
