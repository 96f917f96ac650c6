"""`fit-and-step` worked in plain fractions, sharing no code with stepmark."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

SAMPLE = """[[question]]
exercise = "fit-and-step"
given = { points = "(1,2) (2,4) (3,5)", w0 = 0, b0 = 0, eta = "1/10" }
"""


def to_figures(number, figures):
    context = Context(prec=figures, rounding=ROUND_HALF_UP)
    return f"{context.divide(Decimal(number.numerator), Decimal(number.denominator)):f}"


def work(givens, mistake=None, slip=None, figures=None):
    """A student's 14 answers. `slip` is a step and a function that spoils its value."""
    xs, ys = ([Fraction(point[i]) for point in givens["points"]] for i in (0, 1))
    w0, b0, eta = (Fraction(givens[name]) for name in ("w0", "b0", "eta"))
    n, typed = len(xs), {}

    def write(name, value, **mistaken):
        value = mistaken.get(mistake, value)
        if slip and slip[0] == name:
            value = slip[1](value)
        typed[name] = to_figures(value, figures) if figures else str(value)
        return Fraction(typed[name])

    def errors(w, b):
        return [y - w * x - b for x, y in zip(xs, ys, strict=True)]

    def dot(left, right):
        return sum(a * b for a, b in zip(left, right, strict=True))

    def loss(name, w, b):
        e = errors(w, b)
        return write(
            name,
            dot(e, e) / n,
            not_averaged=dot(e, e),
            n_minus_one=dot(e, e) / (n - 1),
            not_squared=sum(e) / n,
            absolute_errors=sum(map(abs, e)) / n,
        )

    def slope(name, weights, **more):
        g = -2 * dot(weights, errors(w0, b0)) / n
        raw = -2 * dot(weights, ys) / n
        return write(
            name,
            g,
            minus_lost=-g,
            two_lost=g / 2,
            n_lost=g * n,
            predictions_not_subtracted=raw,
            **more,
        )

    def update(name, old, g, **more):
        return write(
            name,
            old - eta * g,
            uphill=old + eta * g,
            rate_left_out=old - g,
            start_left_out=-eta * g,
            **more,
        )

    mx, my = write("x_mean", sum(xs) / n), write("y_mean", sum(ys) / n)
    dx, dy = [x - mx for x in xs], [y - my for y in ys]
    sxy = write("sxy", dot(dx, dy), not_centred=dot(xs, ys))
    sxx = write("sxx", dot(dx, dx), not_centred=dot(xs, xs))
    w = write("w", sxy / sxx, upside_down=sxx / sxy if sxy else None)
    b = write("b", my - w * mx, added=my + w * mx)
    mse = loss("mse", w, b)
    loss0 = loss("loss0", w0, b0)
    about_mean = [sum(ys) / n - w0 * x - b0 for x in xs]
    gw = slope(
        "grad_w",
        xs,
        x_left_out=-2 * sum(errors(w0, b0)) / n,
        mean_for_each_y=-2 * dot(xs, about_mean) / n,
    )
    gb = slope("grad_b", [1] * n)
    w1 = update("w1", w0, gw)
    b1 = update("b1", b0, gb, new_w_used=b0 + 2 * eta * sum(errors(w1, b0)) / n)
    loss1 = loss("loss1", w1, b1)
    write("gap", loss1 - mse, drop_for_gap=loss0 - loss1)
    return typed


MISTAKES = [
    "not_centred",
    "upside_down",
    "added",
    "not_averaged",
    "n_minus_one",
    "not_squared",
    "absolute_errors",
    "minus_lost",
    "two_lost",
    "n_lost",
    "predictions_not_subtracted",
    "x_left_out",
    "mean_for_each_y",
    "uphill",
    "rate_left_out",
    "start_left_out",
    "new_w_used",
    "drop_for_gap",
]
