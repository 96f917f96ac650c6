from fractions import Fraction

import pytest
import sympy

from stepmark.notation.formula import formula
from stepmark.notation.latex import decimal_latex, formula_latex, polynomial_latex, value_latex
from stepmark.notation.values import exact, unknowns


def number(text):
    return exact(Fraction(text))


def numbers(text):
    return tuple(map(number, text.split()))


@pytest.mark.parametrize(
    ("value", "latex"),
    [
        (number("-3"), "-3"),
        (number("-50/3"), r"-\frac{50}{3}"),
        (number("15/4"), r"\frac{15}{4}"),
        (number("1/10"), r"\frac{1}{10}"),
        (number("12.35"), "12.35"),
        (number("-123.5"), "-123.5"),
        (number("0.1234"), "0.1234"),
        (number("2217/16"), r"\frac{2217}{16}"),
        (numbers("1 2"), "(1, 2)"),
        (numbers("1/2 2"), r"\left(\frac{1}{2}, 2\right)"),
        (numbers("12.35 0.5 3"), "(12.35, 0.5, 3)"),
        (exact(range(200)), r"(0, 1, \dots, 199)"),
        (exact([[1, 2], [3, -4]]), r"\begin{bmatrix} 1 & 2 \\ 3 & -4 \end{bmatrix}"),
        (sympy.sqrt(6) / 3, r"\frac{\sqrt{6}}{3}"),
        (formula("14/3*w^2 - w*b - 1")(unknowns(("w", "b"))), r"\frac{14}{3} w^{2} - w b - 1"),
        (True, r"\text{true}"),
        ("high_bias #$", r"\text{high bias}"),
    ],
)
def test_values(value, latex):
    assert value_latex(value) == latex


@pytest.mark.parametrize(
    ("value", "latex"),
    [
        (number("-50/3"), "-16.67"),
        (number("3/2"), "1.5"),
        (number("2.0005"), "2.001"),
        (number("1/3000000000"), r"3.333 \times 10^{-10}"),
        (sympy.sqrt(2), "1.414"),
        (numbers("1/3 2"), "(0.3333, 2)"),
    ],
)
def test_decimals(value, latex):
    assert decimal_latex(value) == latex


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("b + w*x", "b + w x"),
        ("2*x + -3.75", "2x - 3.75"),
        ("1*x", "x"),
        ("-1*x", "-x"),
        ("a - -b", "a - (-b)"),
        ("--a", "-(-a)"),
        ("a - (b + c)", "a - (b + c)"),
        ("(-a)^2", "(-a)^{2}"),
        ("-a^2", "-a^{2}"),
        ("(1/6)^2", r"\left(\frac{1}{6}\right)^{2}"),
        ("2*3", r"2 \cdot 3"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("x*2", r"x \cdot 2"),
        ("7^7^7^7", "7^{7^{7^{7}}}"),
        ("3/(2 + lambda)", r"\frac{3}{2 + \lambda}"),
        ("w0 - eta*g", r"w_0 - \eta g"),
        ("ln(2)*w", r"(\ln 2)w"),
        ("1e-3", r"1 \times 10^{-3}"),
        ("solve(A, y)", "A^{-1} y"),
        ("[[1, a], [b, 2]]", r"\begin{bmatrix} 1 & a \\ b & 2 \end{bmatrix}"),
    ],
)
def test_formulas_without_symbols(text, latex):
    assert formula_latex(text, {}) == latex


SYMBOLS = {
    "x": "x_i",
    "y": "y_i",
    "m": r"\bar x",
    "v": r"\sigma^2",
    "e": r"y - \hat y",
    "t": r"\sum x_i",
    "L": "L(w, b)",
}


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("sum((x - m)^2)", r"\sum (x_i - \bar x)^{2}"),
        ("mean(x*y)", r"\frac{1}{N} \sum x_i y_i"),
        ("sum(x)^2 / count(x)", r"\frac{\left(\sum x_i\right)^{2}}{N}"),
        ("sum(x)*sum(y)", r"\left(\sum x_i\right)\sum y_i"),
        ("sum(y[x != 1])", r"\sum_{x_i \ne 1} y_i"),
        ("mean([a, b])", r"\frac{a + b}{2}"),
        ("x[2]", "x_{2}"),
        ("v^2", r"(\sigma^2)^{2}"),
        ("2*e", r"2(y - \hat y)"),
        ("t^2", r"\left(\sum x_i\right)^{2}"),
        ("transpose(X) @ y", r"X^{\top} y"),
    ],
)
def test_formulas_with_symbols(text, latex):
    assert formula_latex(text, SYMBOLS) == latex


@pytest.mark.parametrize(
    ("coefficients", "latex"),
    [
        ("-15/4 2", r"2x - \frac{15}{4}"),
        ("0 -1", "-x"),
        ("3 0 1", "x^{2} + 3"),
        ("1 -1 -1/2", r"-\frac{1}{2} x^{2} - x + 1"),
        ("0 0", "0"),
    ],
)
def test_polynomials(coefficients, latex):
    assert polynomial_latex(numbers(coefficients)) == latex
