"""Ridge regression on a line, in any of its four conventions, against least squares."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from stepmark.exercises.exercise import Exercise, Figure, Given, Known, Setting
from stepmark.exercises.matrices import (
    GRAM,
    LINE_DESIGN,
    MOMENT,
    check_ridge,
    check_sums,
    float_design,
)
from stepmark.exercises.points import A_LINE, POINTS, SIZE
from stepmark.exercises.shrinkage import draw_shrunk_points
from stepmark.exercises.steps import Step

RIDGE, PLAIN = r"\hat{\mathbf{w}}_{\lambda}", r"\hat{\mathbf{w}}_{0}"


def steps(known: Known) -> list[Step]:
    free, mean = known["intercept"] == "free", known["added_to"] == "mean"
    pattern, other_pattern = ("[[1, 0], [0, 1]]", "[[1, 0], [0, 0]]")[:: -1 if free else 1]
    size, other_size = ("squared_norm({})", "{}[1]^2")[:: -1 if free else 1]
    strength, other_strength = ("lambda", "count(x) * lambda")[:: -1 if mean else 1]
    fit, other_fit = ("squared_norm({})", "squared_norm({}) / count(x)")[:: -1 if mean else 1]

    def norm(name: str, of: str, symbol: str, slope: str) -> list[Step]:
        """The penalised weights' squared length, which is the slope's square if b is free."""
        mistakes = {"other_intercept": other_size.format(of)}
        if not free:
            return [
                Step(name, rf"\lVert {symbol} \rVert^{{2}}", size.format(of), mistakes=mistakes)
            ]
        return [
            Step(f"{of}_slope", slope, f"{of}[1]", asked=False, shown=""),
            Step(name, f"{slope}^{{2}}", f"{of}_slope^2", mistakes=mistakes),
        ]

    def objective(name: str, of: str, symbol: str, penalty: str) -> list[Step]:
        residual = f"{of}_residual"
        mistakes = {
            "penalty_left_out": fit.format(residual),
            "other_scale": f"{other_fit.format(residual)} + lambda * {penalty}",
        }
        text = f"{fit.format(residual)} + lambda * {penalty}"
        return [
            Step(residual, r"\mathbf{e}", f"y - X @ {of}", asked=False),
            Step(name, f"J({symbol})", text, mistakes=mistakes),
        ]

    matrix = "M" if free else "I"
    return [
        *LINE_DESIGN,
        Step("pattern", matrix, pattern, asked=False, quiet=True),
        GRAM,
        MOMENT,
        Step(
            "shifted",
            rf"X^{{\top}} X + {'N ' * mean}\lambda {matrix}",
            f"gram + {strength} * pattern",
            mistakes={
                "lambda_subtracted": f"gram - {strength} * pattern",
                "lambda_everywhere": f"gram + {strength}",
                "other_intercept": f"gram + {strength} * {other_pattern}",
                "other_scale": f"gram + {other_strength} * pattern",
            },
        ),
        Step("weights", RIDGE, "solve(shifted, moment)"),
        Step("least_squares", PLAIN, "solve(gram, moment)"),
        *norm("norm", "weights", RIDGE, r"w_{\lambda}"),
        *norm("least_squares_norm", "least_squares", PLAIN, "w_{0}"),
        *objective("objective", "weights", RIDGE, "norm") * (known["level"] != "easy"),
        *objective("least_squares_objective", "least_squares", PLAIN, "least_squares_norm")
        * (known["level"] == "hard"),
    ]


def _scale(known: Known, size: int) -> int:
    """Adding the penalty to the mean is adding N times as much to the sum."""
    return size if known["added_to"] == "mean" else 1


def draw_lambda(rng: Random, known: Known) -> Fraction:
    size = len(known["points"]) if "points" in known else known["size"]
    return Fraction(rng.randint(1, 3 if known["level"] == "easy" else 6), _scale(known, size))


def draw_points(rng: Random, known: Known) -> list[tuple[int, int]] | None:
    penalty = known["lambda"] * _scale(known, known["size"])
    return draw_shrunk_points(rng, known, (penalty, penalty * (known["intercept"] != "free")), 6)


def check(known: Known) -> dict[str, Any]:
    design, y = float_design(known)
    scale, penalised = _scale(known, len(y)), np.array([1, known["intercept"] != "free"])
    penalties = scale * known["lambda"] * penalised
    found = check_sums(design, y)
    for name, prefix, pull in (("weights", "", 1), ("least_squares", "least_squares_", 0)):
        w = found[name] = check_ridge(design, y, pull * penalties)
        found[f"{prefix}norm"] = penalised @ w**2
        found[f"{prefix}objective"] = (np.sum((design @ w - y) ** 2) + penalties @ w**2) / scale
    return found | {"shifted": found["gram"] + np.diag(penalties)}


EXERCISE = Exercise(
    "ridge",
    topic="ridge",
    settings=[
        SIZE,
        Setting("intercept", "whether the penalty covers b", ("penalised", "free"), "penalised"),
        Setting("added_to", "what the penalty is added to", ("sum", "mean"), "sum"),
    ],
    givens=[Given("lambda", r"\lambda", draw_lambda), replace(POINTS, draw=draw_points)],
    steps=steps,
    check=check,
    needs=A_LINE | {"lambda cannot be negative": "lambda >= 0"},
    distinct=("points",),
    figure=Figure(
        "points",
        {"ridge": "[weights[2], weights[1]]", "best": "[least_squares[2], least_squares[1]]"},
    ),
)
