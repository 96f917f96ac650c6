"""Exact values, and their shapes.

| value        | held as                                                   |
|--------------|-----------------------------------------------------------|
| rational     | gmpy2's `mpq`, which is what SymPy's rationals are made of |
| irrational   | a SymPy expression; in marking, a 60-digit rational       |
| expression   | an element of a polynomial ring, or of its fraction field |
| vector       | a tuple                                                   |
| matrix       | a tuple of rows                                           |
| truth, label | `bool`, `str`                                             |
"""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, TypeAlias

import gmpy2

from stepmark.notation.algebra import sympy

Number: TypeAlias = Any
Value: TypeAlias = Any
Values: TypeAlias = Mapping[str, Value]

Rational = gmpy2.mpq
ZERO, ONE = Rational(0), Rational(1)


class Undefined(Exception):
    """A formula has no value here: a division by zero, a tie, a negative root, a wrong shape."""


class Kind(StrEnum):
    NUMBER = "number"
    VECTOR = "vector"
    MATRIX = "matrix"
    EXPRESSION = "expression"
    CHOICE = "choice"


def is_polynomial(value: Value) -> bool:
    return hasattr(value, "ring")


def is_quotient(value: Value) -> bool:
    """Whether it is one polynomial over another."""
    return hasattr(value, "denom")


def is_expression(value: Value) -> bool:
    return is_polynomial(value) or is_quotient(value)


def kind_of(value: Value) -> Kind:
    if isinstance(value, tuple):
        return Kind.MATRIX if len(shape(value)) > 1 else Kind.VECTOR
    if isinstance(value, bool | str):
        return Kind.CHOICE
    return Kind.EXPRESSION if is_expression(value) else Kind.NUMBER


def shape(value: Value) -> tuple[int, ...]:
    if not isinstance(value, tuple):
        return ()
    return (len(value), *shape(value[0])) if value else (0,)


def entries(value: Value) -> list[Value]:
    """The entries of a vector or a matrix, row by row. Anything else is its own only entry."""
    if not isinstance(value, tuple):
        return [value]
    if tuple not in map(type, value):
        return list(value)
    return [entry for part in value for entry in entries(part)]


def each(change: Callable[[Value], Value], value: Value) -> Value:
    """`value` with `change` made to every entry."""
    if not isinstance(value, tuple):
        return change(value)
    if tuple not in map(type, value):
        return tuple(map(change, value))
    return tuple([each(change, part) for part in value])


def reshaped(flat: Iterable[Value], like: Value) -> Value:
    """The entries `flat`, in the shape of `like`."""
    supply = iter(flat)
    return each(lambda _: next(supply), like)


def exact(plain: Any) -> Value:
    """The value of plain Python data: integers and `Fraction`s, in lists or alone."""
    if type(plain) is int:
        return Rational(plain)
    if isinstance(plain, list | tuple | range):
        return tuple(map(exact, plain))
    return plain if isinstance(plain, bool | str) else Rational(plain.numerator, plain.denominator)


@lru_cache(maxsize=256)
def unknowns(names: tuple[str, ...]) -> Values:
    """Each of `names` as a polynomial, all in one ring."""
    if not names:
        return {}
    _, *letters = sympy().ring([sympy().Symbol(name) for name in names], sympy().QQ)
    return dict(zip(names, letters, strict=True))


def coefficients(value: Value) -> dict[Any, Number]:
    """An expression's coefficients by term, comparable whatever ring it was built in."""
    if is_quotient(value):
        leading = value.denom.LC
        above, below = coefficients(value.numer / leading), coefficients(value.denom / leading)
        if value.denom.is_ground:
            return above
        return above | {("below", term): number for term, number in below.items()}
    if not is_polynomial(value):
        return {frozenset(): value} if value else {}
    names = [symbol.name for symbol in value.ring.symbols]
    return {
        frozenset(pair for pair in zip(names, powers, strict=True) if pair[1]): number
        for powers, number in value.items()
    }
