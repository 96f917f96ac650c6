"""SymPy, loaded when a matrix, an unknown or a root first needs it.

Loading it takes longer than working a whole class's fractions, and many questions have only those.
"""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import gmpy2

from stepmark.errors import InputError


@cache
def sympy() -> Any:
    # Where python-flint is installed, SymPy prefers its fractions, which do not mix with ours.
    os.environ["SYMPY_GROUND_TYPES"] = "gmpy"
    import sympy

    if sympy.QQ.dtype is not gmpy2.mpq:
        raise InputError(
            "SymPy was loaded without gmpy2's fractions, which stepmark needs; "
            "set SYMPY_GROUND_TYPES=gmpy in the environment, and start Python again"
        )
    return sympy


def rational_matrix(rows: Sequence[Sequence[Any]]) -> Any:
    matrix = sympy().polys.matrices.DomainMatrix
    return matrix([list(row) for row in rows], (len(rows), len(rows[0])), sympy().QQ)
