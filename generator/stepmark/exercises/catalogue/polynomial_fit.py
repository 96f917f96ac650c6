"""A parabola by least squares: x² is one more column, and the model is still linear."""

from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

import numpy as np

from stepmark.exercises.exercise import Exercise, Figure, Given, Known
from stepmark.exercises.matrices import GRAM, MOMENT, W_HAT, check_sums, outputs, small_vectors
from stepmark.exercises.points import PAIRS, POINTS, SIZE, XY
from stepmark.exercises.steps import Step
from stepmark.notation.values import Kind

# Curved in x but linear in the weights, then the reverse: going by the curve fails on them all.
LINEAR, NOT_LINEAR = ["square", "cube", "sine"], ["product", "quotient", "exponential"]
_SHORT = "columns(x, x^2)"
_SHORT_FIT = f"solve(transpose({_SHORT}) @ {_SHORT}, transpose({_SHORT}) @ y)"
_LINE_FIT = "solve(transpose(columns(1, x)) @ columns(1, x), [sum(y), sum(x * y)])"


def steps(known: Known) -> list[Step]:
    def no_ones(text: str) -> dict[str, str]:
        return {"ones_forgotten": text}

    def error(name: str, symbol: str, guess: str, asked: bool = True) -> list[Step]:
        residual = f"{name}_residual"
        return [
            Step(residual, "e_i", f"y - {guess}", asked=False),
            Step(
                name,
                rf"\mathrm{{MSE}}_{symbol}",
                f"mean({residual}^2)",
                asked=asked,
                mistakes={"not_averaged": f"sum({residual}^2)"} if asked else {},
                table=("x", "y", guess, residual, f"{residual}^2"),
            ),
        ]

    # A parabola passes through any three points, so their error would be a free mark.
    misses = known["size"] > 3
    gain = Step("gain", r"\Delta", "line_mse - mse", possible="gain >= 0")
    return [
        *XY,
        Step("line", "", _LINE_FIT, asked=False, quiet=True),
        Step("outputs", r"\mathbf{y}", "y", asked=False, quiet=True),
        Step("X", "X", "columns(1, x, x^2)", mistakes=no_ones(_SHORT), shown=""),
        replace(GRAM, mistakes=no_ones(f"transpose({_SHORT}) @ {_SHORT}")),
        replace(
            MOMENT, formula="transpose(X) @ outputs", mistakes=no_ones(f"transpose({_SHORT}) @ y")
        ),
        Step("weights", W_HAT, "solve(gram, moment)", mistakes=no_ones(_SHORT_FIT)),
        Step(
            "prediction",
            r"\hat{y}_i",
            "X @ weights",
            asked=False,
            mistakes=no_ones(f"{_SHORT} @ {_SHORT_FIT}") if misses else {},
            shown="",
        ),
        *error("mse", "2", "prediction", asked=misses),
        Step("on_line", r"\hat{y}_i", "line[1] + line[2] * x", asked=False, shown=""),
        *error("line_mse", "1", "on_line"),
        *[gain] * misses,
        Step(
            "linear",
            "",
            f"any(model == {LINEAR})",
            mistakes={"judged_by_the_curve": f"any(model == {NOT_LINEAR})"},
            shown="",
        ),
    ]


def draw_points(rng: Random, known: Known) -> list[tuple[int, int]] | None:
    """A whole parabola that turns near the x values, so that y stays small, plus tidy noise."""
    xs = tuple(sorted(rng.sample(range(-3, 4), known["size"])))
    noises = _tidy_noises(xs, {"easy": 1, "standard": 2, "hard": 4}[known["level"]])
    if not len(noises):
        return None
    bend = rng.choice((-3, -2, -1, 1, 2, 3))
    weights = rng.randint(-8, 8), -bend * (xs[0] + xs[-1]) + rng.randint(-4, 4), bend
    # Four points leave their residuals one direction, so only its length can vary the error.
    noise = noises[rng.randrange(len(noises))] * rng.randint(1, 3 if len(xs) == 4 else 1)
    ys = outputs([(1, x, x * x) for x in xs], weights, noise)
    return list(zip(xs, map(int, ys), strict=True)) if max(map(abs, ys)) <= 25 else None


@cache
def _tidy_noises(xs: tuple[int, ...], parts: int) -> Any:
    """Those that move each weight by a multiple of 1/`parts`."""
    noises = small_vectors(len(xs))
    moves = parts * np.linalg.pinv(np.vander(xs, 3)) @ noises
    return noises.T[np.isclose(moves, moves.round()).all(axis=0)]


def check(known: Known) -> dict[str, Any]:
    x, y = known["points"].T
    design = np.vander(x, 3, increasing=True)
    parabola, line = np.polyfit(x, y, 2), np.polyfit(x, y, 1)
    mse, line_mse = (np.var(y - np.polyval(curve, x)) for curve in (parabola, line))
    found = {"X": design, "weights": parabola[::-1], "mse": mse, "line_mse": line_mse}
    return check_sums(design, y) | found | {"gain": line_mse - mse, "linear": _adds_up(known)}


def _adds_up(known: Known) -> bool:
    """Linear in the weights means that adding weights adds predictions."""
    model: Any = {
        "square": lambda w: w @ [1, 2, 2**2],
        "cube": lambda w: w @ [1, 2, 2**3],
        "sine": lambda w: w @ [1, 2, np.sin(2)],
        "product": lambda w: w[0] + w[1] * w[2] * 2,
        "quotient": lambda w: (w[0] + w[1] * 2) / w[2],
        "exponential": lambda w: w[0] + np.exp(w[1]) * 2,
    }[known["model"]]
    one, other = np.array([1, 2, 3]), np.array([5, 1, 4])
    return bool(np.isclose(model(one + other), model(one) + model(other)))


EXERCISE = Exercise(
    "polynomial-fit",
    topic="basis-expansion",
    settings=[SIZE],
    givens=[
        replace(POINTS, draw=draw_points),
        Given("model", "", lambda rng, known: rng.choice(LINEAR + NOT_LINEAR), Kind.CHOICE),
    ],
    steps=steps,
    check=check,
    needs=PAIRS
    | {
        "a parabola needs three different x values; add a point": "rank(X) == 3",
        f"model is one of {', '.join(LINEAR + NOT_LINEAR)}": f"any(model == {LINEAR + NOT_LINEAR})",
    },
    wants={
        "the line is tidy too": "denominator(line) <= 10 and denominator(line) != 7",
        "every weight has a part to play": "all(weights != 0)",
        "the parabola misses a point, if it can": "mse > 0 or count(x) == 3",
    },
    distinct=("points",),
    figure=Figure("points", {"parabola": "weights", "line": "line"}),
)
