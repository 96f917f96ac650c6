"""The rounding rule: how near a typed number is to the value that it should have."""

from enum import IntEnum

from stepmark.notation.decimals import cut_off, unit
from stepmark.notation.values import Number, Rational, Value, coefficients, is_expression

# Roots and logarithms are worked to 60 digits, so two forms of one value agree to about that.
_SAME = Rational(1, 10**40)


class Fit(IntEnum):
    MISS = 0
    COARSE = 1
    CLOSE = 2


def is_whole(number: Number) -> bool:
    """Whether `number` is an integer so small that nobody needs to round it."""
    return bool(number.denominator == 1 and abs(number) < 1000)


def fit(typed: Value, target: Value, figures: int | None, irrational: bool = False) -> Fit:
    """How one entry fits its target. `figures` is `None` where only the exact value will do."""
    if type(typed) is not Rational or type(target) is not Rational:
        return _fit_other(typed, target, figures)
    if typed == target:
        return Fit.CLOSE
    miss = abs(typed - target)
    if (irrational or target.denominator * _SAME > 1) and miss < _SAME * max(1, abs(target)):
        return Fit.CLOSE
    if figures is None or is_whole(target):
        return Fit.MISS
    last = unit(target, figures)
    if 2 * miss <= last or typed == cut_off(target, last):
        return Fit.CLOSE
    last *= 10
    if typed == cut_off(target, last) or (2 * miss <= last and typed == cut_off(typed, last)):
        return Fit.COARSE
    return Fit.MISS


def apart(value: Value, target: Value, figures: int | None, coarsely: bool = False) -> bool:
    """Whether no rounding of `value` could pass for `target`, even `coarsely` rounded."""
    if type(value) is tuple and type(target) is tuple and len(value) == len(target):
        return any(apart(*pair, figures, coarsely) for pair in zip(value, target, strict=True))
    if figures is None or type(value) is not Rational or type(target) is not Rational:
        return bool(value != target)
    miss = abs(value - target)
    if 8 * miss > abs(target) * 10 ** max(3 - figures, 0) + _SAME:
        return True
    room = 11 if coarsely and not is_whole(target) else 2
    return bool(miss > room * unit(target, figures))


def _fit_other(typed: Value, target: Value, figures: int | None) -> Fit:
    if not is_expression(typed) and not is_expression(target):
        return Fit.CLOSE if type(typed) is type(target) and typed == target else Fit.MISS
    mine, theirs = coefficients(typed), coefficients(target)
    if mine.keys() != theirs.keys():
        return Fit.MISS
    return min(fit(mine[term], theirs[term], figures) for term in mine)
