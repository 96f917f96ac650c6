"""The rounding rule, turned round: from a key, the decimals that an LMS should accept."""

from decimal import ROUND_HALF_UP, Context, Decimal

from stepmark.marking.rounding import is_whole
from stepmark.notation.decimals import cut_off, rounded, unit
from stepmark.notation.values import ZERO, Number


def margin(number: Number, figures: int) -> Number:
    """How far on either side of `number` a right decimal may lie."""
    return ZERO if is_whole(number) else unit(number, figures) / 2


def shortenings(number: Number, figures: int) -> list[Number]:
    """`number` cut off after `figures`, and then rounded, if that is not the same."""
    last = unit(number, figures)
    return list(dict.fromkeys([cut_off(number, last), rounded(number, last)]))


def padded(number: Number, figures: int) -> str:
    """`number` rounded to `figures`, with every zero and no exponent: 1.50, 0.0000250, 12300."""
    school = Context(figures, ROUND_HALF_UP)
    near = school.divide(int(number.numerator), int(number.denominator))
    return f"{near.quantize(Decimal(1).scaleb(near.adjusted() - figures + 1), context=school):f}"


def digits(number: Number, figures: int) -> str:
    """The same, with no zeros at the end of its decimal places."""
    text = padded(number, figures)
    return text.rstrip("0").rstrip(".") if "." in text else text
