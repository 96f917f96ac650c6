"""`check_answer` on distinct fractions, decimals and small sums, beside Math-Verify and SymPy."""

from fractions import Fraction
from importlib.util import find_spec
from random import Random

from measuring import Row, seconds
from sympy import sympify

import stepmark

COUNT = 3000


def pairs(rng):
    while True:
        first, second = (Fraction(rng.randint(-999, 999), rng.randint(2, 999)) for _ in range(2))
        yield f"{2 * first.numerator}/{2 * first.denominator}", str(first)
        yield f"{float(second):.4g}", str(second)
        yield f"{first} + {abs(second)}", str(first + abs(second))


def timed(check, answers):
    check("1/2 + 1", "3/2")
    return seconds(lambda: [check(typed, key) for typed, key in answers])


def math_verify(answers):
    if not find_spec("math_verify"):
        return None
    from math_verify import parse, verify

    return timed(lambda typed, key: verify(parse(f"${key}$"), parse(f"${typed}$")), answers)


def rows(scratch):
    distinct, supply = {}, pairs(Random(1))
    while len(distinct) < COUNT:
        distinct.update([next(supply)])
    answers = list(distinct.items())
    job, ours = f"`check_answer`, {COUNT:,} answers", timed(stepmark.check_answer, answers)
    assert all(stepmark.check_answer(*pair).status == "correct" for pair in answers)
    yield Row(job, ours, "Math-Verify", math_verify(answers), "20x")
    theirs = timed(lambda typed, key: sympify(typed) == sympify(key), answers)
    yield Row(job, ours, "`sympify`", theirs, "5x")
