"""A line of working: a formula in symbols, then with its numbers put in, then its value."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from msgspec import Struct

from stepmark.notation import layout
from stepmark.notation.decimals import decimal_text
from stepmark.notation.formula import formula
from stepmark.notation.functions import SYMBOLIC, simplest
from stepmark.notation.latex import (
    Symbols,
    constant_piece,
    decimal_latex,
    formula_latex,
    is_measured,
    is_unwieldy,
    places,
    totalled,
    value_piece,
)
from stepmark.notation.layout import DOTS, LAYOUTS, OF_A_LIST, RELATIONS, Piece
from stepmark.notation.symbols import is_entry
from stepmark.notation.tree import Call, Constant, Name, Node, is_call
from stepmark.notation.values import Rational, Value, Values, entries, is_expression, shape

MAX_SUM_LENGTH = 8
"""A longer sum prints its first terms, dots, and its last."""

_ENTRYWISE = {"+", "-", "*", "/", "^", "negative", "abs", "sqrt", "ln", "exp", "not", *RELATIONS}
_LOOKED_UP = frozenset(("count", "select", "column", "columns", "adjugate"))

_Part: TypeAlias = tuple[str, Value, tuple[Any, ...]]
"""A node once worked: its operation, its value, and its operands. A name has no operation, and
a constant's one operand is how it was written."""


class Working(Struct, frozen=True):
    """The stages of a line, as LaTeX. A stage that would repeat its neighbour is empty."""

    formula: str
    numbers: str
    value: str
    decimal: str
    r"""With its sign, `= 1.5` or `\approx 3.667`. Empty for whole numbers."""


def worked(text: str, symbols: Symbols, values: Values, figures: int = 4) -> Working:
    """The working of the formula `text`. Raises `Undefined` where it has no value."""
    names = formula(text).names
    symbolic, of_entries, bold, work = _prepared(text, *map(symbols.get, names))
    whole = work(values)
    value = simplest(whole[1])
    printed = _column(value) if bold else value
    inputs = [values[name] for name in names]
    measured = is_measured(value) or any(map(_wants_decimals, inputs))
    # A line for each point is a column of a table.
    tabled = of_entries and type(value) is tuple
    numbers = "" if tabled else _Numbers(measured).of(whole, upright=bold or "@" in text).latex
    exact, decimal = result(printed, figures)
    return Working(
        "" if symbolic in (numbers, exact) else symbolic,
        "" if numbers == exact else numbers,
        exact,
        decimal,
    )


def _wants_decimals(value: Value) -> bool:
    return is_measured(value) or any(map(is_unwieldy, entries(value)))


@lru_cache(maxsize=4096, typed=True)
def result(value: Value, figures: int = 4) -> tuple[str, str]:
    """The exact value and the decimal. A short decimal is given as the key's fraction too."""
    exact = value_piece(value).latex
    if type(value) is Rational and is_measured(value) and abs(value.numerator) < 10**5:
        return layout.fraction(value.numerator, value.denominator).latex, f"= {exact}"
    return exact, _decimal(value, figures)


def _decimal(value: Value, figures: int) -> str:
    numbers = entries(value)
    if any(isinstance(number, bool | str) or is_expression(number) for number in numbers):
        return ""
    rational = all(type(number) is Rational for number in numbers)
    if rational and (all(number.denominator == 1 for number in numbers) or is_measured(value)):
        return ""
    equal = rational and all(Rational(decimal_text(part, figures)) == part for part in numbers)
    return ("= " if equal else r"\approx ") + decimal_latex(value, figures)


@lru_cache(maxsize=4096)
def _prepared(text: str, *symbols: str | None) -> tuple[str, bool, bool, Callable[[Values], _Part]]:
    parsed = formula(text)
    known = {name: latex for name, latex in zip(parsed.names, symbols, strict=True) if latex}
    symbolic = formula_latex(text, known)
    listed = is_call(parsed.tree, "list")
    # Bold symbols mark matrix algebra, in which a vector stands upright as a column.
    bold = any(r"\mathbf" in latex for latex in known.values())
    return symbolic, is_entry(symbolic) and not listed, bold, _worker(parsed.tree)


def _worker(node: Node) -> Callable[[Values], _Part]:
    """Like the evaluator, but it keeps the value of every part on the way."""
    match node:
        case Constant(value):
            constant = ("constant", value, (constant_piece(node),))
            return lambda values: constant
        case Name(name):
            return lambda values: ("", values[name], ())
        case Call("if", operands):
            test, then, otherwise = map(_worker, operands)
            return lambda values: then(values) if test(values)[1] else otherwise(values)
    name, operation = node.operation, SYMBOLIC[node.operation]
    workers = [_worker(operand) for operand in node.operands]

    def work(values: Values) -> _Part:
        parts = tuple([worker(values) for worker in workers])
        return name, operation(*[part[1] for part in parts]), parts

    return work


class _Numbers(Struct, frozen=True):
    """Puts the numbers into a line: as decimals throughout, if any of them is `measured`."""

    measured: bool

    def of(self, part: _Part, upright: bool = False) -> Piece:
        """A part with its numbers put in. Beside a matrix, a vector stands `upright`."""
        operation, value, operands = part
        if operation == "constant":
            written: Piece = operands[0]
            return written
        if not operation or operation in _LOOKED_UP:
            return self._piece(_column(value) if upright else value)
        if operation in _ENTRYWISE:
            if type(value) is tuple and not _is_linear(part):
                return self._listed(part, upright)
            pieces = [self.of(operand, upright) for operand in operands]
            if operation == "/" and type(value) is tuple:
                return layout.times(layout.over(self._piece(Rational(1)), pieces[1]), pieces[0])
            return LAYOUTS[operation](*pieces)
        match operation, operands:
            case "sum" | "mean", [terms]:
                return self._total(operation, terms)
            case _, [items] if operation in OF_A_LIST and len(shape(items[1])) == 1:
                return LAYOUTS[operation](*self._entries(items))
            case "squared_norm", [(_, vector, _)]:
                square = ("", Rational(2), ())
                return self._total("sum", ("^", SYMBOLIC["*"](vector, vector), (*operands, square)))
            case "det", [(_, ((a, b), (c, d)), _)]:
                pairs = (map(self._piece, pair) for pair in ((a, d), (b, c)))
                return layout.minus(*[layout.times(*pair) for pair in pairs])
            case "list", _:
                return self._listed(part, upright)
            case "transpose", [only]:
                return self.of(only, upright) if len(shape(value)) < 2 else self._piece(value)
            case "@", [left, right] if type(value) is not tuple:
                return self._total("sum", ("*", SYMBOLIC["*"](left[1], right[1]), (left, right)))
            case "@", [left, right] if len(shape(left[1])) == 1:
                return layout.times(self._piece((left[1],)), self.of(right))
        return LAYOUTS[operation](*[self.of(operand, upright=True) for operand in operands])

    def _total(self, operation: str, terms: _Part) -> Piece:
        count = len(terms[1])
        if type(terms[1][0]) is tuple:
            terms = ("", tuple(entries(terms[1])), ())
        return totalled(operation, self._entries(terms), count)

    def _entries(self, part: _Part) -> list[Piece]:
        return self._entrywise(part, places(len(part[1]), MAX_SUM_LENGTH))

    def _entrywise(self, part: _Part, kept: Sequence[int | None]) -> list[Piece]:
        """The entries of a list at the places `kept`, each with its own numbers put in."""
        operation, value, operands = part
        if type(value) is not tuple:
            return [self.of(part)] * len(kept)
        if operation in _ENTRYWISE:
            pieces = map(
                LAYOUTS[operation], *[self._entrywise(operand, kept) for operand in operands]
            )
            return [DOTS if at is None else piece for at, piece in zip(kept, pieces, strict=True)]
        if operation == "list":
            return [DOTS if at is None else self.of(operands[at]) for at in kept]
        measured = self.measured or is_measured(value)
        return [DOTS if at is None else value_piece(value[at], measured) for at in kept]

    def _listed(self, part: _Part, upright: bool) -> Piece:
        """A vector or a matrix, entry by entry."""
        operation, value, operands = part
        if len(shape(value)) < 2:
            pieces = self._entries(part)
            return (
                layout.matrix([[piece] for piece in pieces]) if upright else layout.vector(*pieces)
            )
        if operation == "list":
            return layout.matrix([self._entries(row) for row in operands])
        return self._piece(value)

    def _piece(self, value: Value) -> Piece:
        return value_piece(value, self.measured)


def _is_linear(part: _Part) -> bool:
    """Whether an entrywise operation on lists is also ordinary vector algebra."""
    operation, _, operands = part
    shapes = [shape(operand[1]) for operand in operands]
    if operation in ("+", "-", "negative"):
        return shapes[0] == shapes[-1]
    return (operation == "*" and not all(shapes)) or (operation == "/" and not shapes[1])


def _column(value: Value) -> Value:
    return tuple((entry,) for entry in value) if len(shape(value)) == 1 else value
