"""The predictions as the projection of y on the columns of X, and the right angle that it makes."""

from typing import Any

import numpy as np

from stepmark.exercises.exercise import Exercise, Figure, Known
from stepmark.exercises.matrices import LINE_DESIGN, W_HAT, Y_HAT, float_design
from stepmark.exercises.points import A_LINE, POINTS, SIZE
from stepmark.exercises.steps import Step

_SLANT = "(1 + weights[1]^2)"


def steps(known: Known) -> list[Step]:
    # At the easy level the weights are in the statement.
    solving, hard = known["level"] != "easy", known["level"] == "hard"
    first_row = Step("first_row", r"\mathbf{p}", "X @ solve(gram, first_point)")
    return [
        *LINE_DESIGN,
        Step("gram", r"X^{\top} X", "transpose(X) @ X", asked=False, quiet=not solving),
        Step("moment", r"X^{\top} \mathbf{y}", "transpose(X) @ y", asked=False, quiet=not solving),
        Step("weights", W_HAT, "solve(gram, moment)", asked=solving, quiet=not solving),
        Step("prediction", Y_HAT, "X @ weights"),
        Step(
            "residual",
            r"\mathbf{e}",
            "y - prediction",
            mistakes={
                "residual_reversed": "prediction - y",
                "perpendicular": f"(y - prediction) / sqrt{_SLANT}",
            },
        ),
        Step("orthogonal", r"X^{\top} \mathbf{e}", "transpose(X) @ residual", asked=False),
        Step(
            "residual_norm",
            r"\lVert \mathbf{e} \rVert^{2}",
            "squared_norm(residual)",
            routes=("squared_norm(y) - squared_norm(prediction)",),
            mistakes={"perpendicular": f"squared_norm(y - prediction) / {_SLANT}"},
            possible="residual_norm >= 0",
        ),
        Step("prediction_norm", rf"\lVert {Y_HAT} \rVert^{{2}}", "squared_norm(prediction)"),
        Step(
            "y_norm",
            r"\lVert \mathbf{y} \rVert^{2}",
            "squared_norm(y)",
            routes=("prediction_norm + residual_norm",),
        ),
        *[Step("first_point", r"\mathbf{x}_1", "X[1]", asked=False, quiet=True), first_row] * hard,
    ]


def check(known: Known) -> dict[str, Any]:
    """By an orthonormal basis of the columns."""
    design, y = float_design(known)
    basis, triangle = np.linalg.qr(design)
    along = basis.T @ y
    return {
        "weights": np.linalg.solve(triangle, along),
        "prediction": basis @ along,
        "residual": y - basis @ along,
        "residual_norm": y @ y - along @ along,
        "prediction_norm": along @ along,
        "y_norm": np.linalg.norm(y) ** 2,
        "first_row": basis @ basis[0],
    }


EXERCISE = Exercise(
    "projection",
    topic="normal-equations",
    settings=[SIZE],
    givens=[POINTS],
    steps=steps,
    check=check,
    needs=A_LINE,
    figure=Figure("points", {"best": "[weights[2], weights[1]]"}),
)
