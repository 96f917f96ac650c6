"""What each operator and function in a formula does to exact values."""

import operator
import sys
from collections.abc import Callable, Mapping
from functools import partial
from math import lcm
from typing import Any, TypeAlias

import gmpy2

from stepmark.notation.algebra import rational_matrix, sympy
from stepmark.notation.values import (
    ONE,
    ZERO,
    Number,
    Rational,
    Undefined,
    Value,
    each,
    entries,
    is_expression,
    is_polynomial,
    is_quotient,
    shape,
)

Operations: TypeAlias = Mapping[str, Callable[..., Value]]

# Far past any exercise, and small enough that a student's value cannot stall a power.
MAX_EXPONENT = 10_000
_SIXTY_DIGITS = gmpy2.context(precision=200)


def _entrywise(operation: Callable[[Any, Any], Value]) -> Callable[[Value, Value], Value]:
    def apply(left: Value, right: Value) -> Value:
        if type(left) is not tuple:
            if type(right) is not tuple:
                return operation(left, right)
            left = (left,) * len(right)
        elif type(right) is not tuple:
            right = (right,) * len(left)
        if len(left) != len(right) or not left:
            raise Undefined("the shapes do not match")
        nested = type(left[0]) is tuple or type(right[0]) is tuple
        return tuple(map(apply if nested else operation, left, right))

    return apply


def _divide(above: Value, below: Value) -> Value:
    if not below:
        raise Undefined("a division by zero")
    # A ring only divides exactly, so a quotient of polynomials moves to its field.
    return above / (below.ring.to_field()(below) if is_polynomial(below) else below)


def _power(base: Value, exponent: Number) -> Value:
    if not isinstance(exponent, Rational) or exponent.denominator != 1:
        raise Undefined("a power that is not a whole number; use sqrt or exp")
    if abs(exponent) > MAX_EXPONENT:
        raise Undefined("too large a power")
    return base ** int(exponent) if exponent >= 0 else _divide(ONE, base ** int(-exponent))


def _raised(base: Value, exponent: Value) -> Value:
    # Most powers are the squares of a list, and a product needs none of a power's checks.
    return _times(base, base) if exponent == 2 else _powers(base, exponent)


_times, _powers = _entrywise(operator.mul), _entrywise(_power)


def _terms(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, tuple) or not value:
        raise Undefined("a list was expected")
    return value


def _sum(value: Value) -> Value:
    terms = _terms(value)
    return sum(entries(terms) if type(terms[0]) is tuple else terms, ZERO)


def _transpose(value: Value) -> Value:
    """A row and a column are the same vector, so only a matrix changes."""
    return tuple(zip(*value, strict=True)) if len(shape(value)) == 2 else value


def _product(left: Value, right: Value) -> Value:
    if type(_terms(left)[0]) is tuple:
        return tuple([_product(row, right) for row in left])
    if len(left) != len(_terms(right)):
        raise Undefined("the shapes do not match")
    if type(right[0]) is tuple:
        return _product(_transpose(right), left)
    return sum(map(operator.mul, left, right), ZERO)


def _matrix(rows: Value, square: bool = True) -> Any:
    size = shape(rows)
    if len(size) != 2 or (square and size[0] != size[1]):
        raise Undefined("a square matrix was expected" if square else "a matrix was expected")
    return rational_matrix([[_rational(entry) for entry in row] for row in rows])


def _rational(value: Value) -> Number:
    if isinstance(number := simplest(value), Rational):
        return number
    raise Undefined("a rational number was expected")


def _inverse(rows: Value) -> Value:
    matrix = _matrix(rows)
    if not matrix.det():
        raise Undefined("the matrix has no inverse")
    return tuple(map(tuple, matrix.inv().to_list()))


def _null(rows: Value) -> Value:
    """A vector other than zero that the matrix sends to zero: its last free entry is 1."""
    basis = _matrix(rows, square=False).nullspace(divide_last=True).to_list()
    if not basis:
        raise Undefined("the columns are independent")
    return tuple(basis[-1])


def _particular(rows: Value, right: Value) -> Value:
    """The solution of a linear system, singular or not, whose free unknowns are zero."""
    reduced, pivots = _matrix(_columns(rows, right), square=False).rref()
    found = dict(zip(pivots, reduced.transpose().to_list()[-1], strict=False))
    if len(rows[0]) in found:
        raise Undefined("the equations have no solution")
    return tuple([found.get(place, ZERO) for place in range(len(rows[0]))])


def _diag(diagonal: Value) -> Value:
    places = range(len(_terms(diagonal)))
    return tuple(tuple(diagonal[i] if i == j else ZERO for j in places) for i in places)


def _columns(*columns: Value) -> Value:
    """Vectors, and matrices, side by side. A lone number fills its column."""
    height = max((len(column) for column in columns if type(column) is tuple), default=1)
    filled = [column if type(column) is tuple else (column,) * height for column in columns]
    if any(len(column) != height for column in filled):
        raise Undefined("the columns differ in length")
    return tuple(tuple(entries(row)) for row in zip(*filled, strict=True))


def _select(value: Value, which: Value) -> Value:
    """One entry or row, counted from 1, or those where a list of truth values holds."""
    if type(which) is tuple and len(which) == len(_terms(value)):
        return tuple(entry for entry, kept in zip(value, which, strict=True) if kept)
    if which not in range(1, len(_terms(value)) + 1):
        raise Undefined("there is no such entry")
    return value[int(which) - 1]


def _place(best: Callable[[Value], Value], value: Value) -> Number:
    winner = best(_terms(value))
    if value.count(winner) > 1:
        raise Undefined("a tie")
    return Rational(value.index(winner) + 1)


def _diff(value: Value, unknown: Value) -> Value:
    if is_polynomial(value):
        return value.diff(unknown)
    return value.diff(value.field(unknown)) if is_expression(value) else ZERO


def _at(value: Value, unknown: Value, number: Value) -> Value:
    """A polynomial with a number put in for one unknown."""
    if is_polynomial(value):
        return value.subs(unknown, _rational(number))
    return _rational(value)


def _irrational(
    function: Callable[[Any], Any], defined: Callable[[Any], bool]
) -> Callable[[Value], Value]:
    def apply(number: Value) -> Value:
        number = simplest(number)
        if is_expression(number) or not defined(number):
            raise Undefined("a root, logarithm or exponential out of its range")
        return function(number)

    return partial(each, apply)


def _with_irrationals(sqrt: Any, ln: Any, exp: Any, pi: Any) -> Operations:
    return {
        **OPERATIONS,
        "sqrt": _irrational(sqrt, lambda number: number >= 0),
        "ln": _irrational(ln, lambda number: number > 0),
        "exp": _irrational(exp, lambda number: abs(number) <= MAX_EXPONENT),
        "pi": pi,
    }


def _approximate_root(number: Number) -> Number:
    root, remainder = gmpy2.isqrt_rem(number.numerator * number.denominator)
    return Rational(_SIXTY_DIGITS.sqrt(number)) if remainder else Rational(root, number.denominator)


def _exact_root(number: Value) -> Value:
    """SymPy looks for square factors with floats, so a root past their range stays as it is."""
    if type(number) is Rational:
        whole = number.numerator * number.denominator
        if whole.bit_length() > sys.float_info.max_exp - 1 and not gmpy2.is_square(whole):
            return sympy().sqrt(number, evaluate=False)
    return sympy().sqrt(number)


def simplest(value: Value) -> Value:
    """The plainest type that holds `value`, so that equal values look alike."""
    if type(value) is Rational:
        return value
    if type(value) is tuple:
        return tuple(map(simplest, value))
    if hasattr(value, "is_Rational"):
        value = value.expand(log=False)
        return Rational(value.p, value.q) if value.is_Rational else value
    if is_polynomial(value):
        return value.const() if value.is_ground else value
    if is_quotient(value) and value.denom.is_ground:
        return simplest(value.numer / value.denom.LC)
    return value


def _ordering(compare: Callable[[Any, Any], Any]) -> Callable[[Value, Value], Value]:
    return _entrywise(lambda left, right: bool(compare(left, right)))


OPERATIONS: Operations = {
    "+": _entrywise(operator.add),
    "-": _entrywise(operator.sub),
    "*": _times,
    "/": _entrywise(_divide),
    "^": _raised,
    "@": _product,
    "negative": partial(each, operator.neg),
    "==": _ordering(operator.eq),
    "!=": _ordering(operator.ne),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "and": lambda *truths: all(entries(truths)),
    "or": lambda *truths: any(entries(truths)),
    "not": partial(each, operator.not_),
    "all": lambda truths: all(entries(truths)),
    "any": lambda truths: any(entries(truths)),
    "list": lambda *items: items,
    "select": _select,
    "sum": _sum,
    "mean": lambda value: _sum(value) / len(value),
    "count": lambda value: Rational(len(_terms(value))),
    "abs": partial(each, abs),
    "min": lambda value: min(_terms(value)),
    "max": lambda value: max(_terms(value)),
    "argmin": partial(_place, min),
    "argmax": partial(_place, max),
    "denominator": lambda value: Rational(lcm(*(_rational(x).denominator for x in entries(value)))),
    "transpose": _transpose,
    "inverse": _inverse,
    "det": lambda rows: _matrix(rows).det(),
    "rank": lambda rows: Rational(_matrix(rows, square=False).rank()),
    "solve": lambda rows, right: _product(_inverse(rows), right),
    "adjugate": lambda rows: tuple(map(tuple, _matrix(rows).adjugate().to_list())),
    "null": _null,
    "particular": _particular,
    "squared_norm": lambda vector: _product(vector, vector),
    "diag": _diag,
    "columns": _columns,
    "column": lambda rows, which: _select(_transpose(rows), which),
    "diff": _diff,
    "at": _at,
}

# Keys keep roots and logarithms exact. Marking takes them to 60 digits, which is far quicker,
# and does not miss equal values that SymPy holds in different forms.
SYMBOLIC = _with_irrationals(
    _exact_root,
    lambda number: sympy().log(number),
    lambda number: sympy().exp(number),
    lambda: sympy().pi,
)
NUMERIC = _with_irrationals(
    _approximate_root,
    lambda number: Rational(_SIXTY_DIGITS.log(number)),
    lambda number: Rational(_SIXTY_DIGITS.exp(number)),
    lambda: Rational(_SIXTY_DIGITS.const_pi()),
)
IRRATIONAL = frozenset(SYMBOLIC) - frozenset(OPERATIONS)
