"""Least squares in matrix form, for the exercises that use it. The column of ones comes last."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

import numpy as np

from stepmark.exercises.exercise import Known
from stepmark.exercises.points import XY
from stepmark.exercises.steps import Step

LINE_DESIGN = (
    XY[0],
    Step("y", r"\mathbf{y}", "column(points, 2)", asked=False, quiet=True),
    Step("X", "X", "columns(x, 1)", asked=False, quiet=True),
)
GRAM = Step("gram", r"X^{\top} X", "transpose(X) @ X")
MOMENT = Step("moment", r"X^{\top} \mathbf{y}", "transpose(X) @ y")
W_HAT = r"\hat{\mathbf{w}}"
Y_HAT = r"\hat{\mathbf{y}}"

_MAX_RESIDUAL_LENGTH = 7


def draw_residual(rng: Random, rows: Sequence[Any], pull: Sequence[int] = ()) -> list[int] | None:
    """Small whole numbers e, not all zero, with Xᵀe = `pull`, which is zero unless it is given.

    Adding such an e to Xw makes data whose least-squares weights are exactly w.
    """
    if len(rows) > _MAX_RESIDUAL_LENGTH:
        return None
    candidates = small_vectors(len(rows))
    sums = np.array(rows, dtype=float).T @ candidates
    (fitting,) = (sums == np.reshape(pull or 0, (-1, 1))).all(axis=0).nonzero()
    return list(map(int, candidates[:, rng.choice(fitting.tolist())])) if fitting.size else None


@cache
def small_vectors(length: int) -> Any:
    """As columns, every vector of small whole numbers but zero."""
    reach = 3 if length < 6 else 2
    columns = np.indices((2 * reach + 1,) * length, dtype=float).reshape(length, -1) - reach
    return np.ascontiguousarray(columns[:, columns.any(axis=0)])


def outputs(rows: Sequence[Any], weights: Sequence[Any], residual: Sequence[int]) -> list[Any]:
    """Xw + e."""
    return [
        sum(x * w for x, w in zip(row, weights, strict=True)) + e
        for row, e in zip(rows, residual, strict=True)
    ]


def float_design(known: Known) -> tuple[Any, Any]:
    """X and y for the NumPy check, from points whose last entry is the output."""
    points = known["points"]
    return np.column_stack([points[:, :-1], np.ones(len(points))]), points[:, -1]


def check_sums(design: Any, y: Any) -> dict[str, Any]:
    """A row at a time, with no matrix product."""
    return {
        "gram": sum(np.outer(row, row) for row in design),
        "moment": sum(row * output for row, output in zip(design, y, strict=True)),
    }


def check_ridge(design: Any, y: Any, penalties: Any) -> Any:
    """As plain least squares, with a made-up point for each weight that pulls it to zero."""
    stacked = np.vstack([design, np.diag(np.sqrt(penalties))])
    return np.linalg.lstsq(stacked, np.concatenate([y, np.zeros(len(penalties))]))[0]
