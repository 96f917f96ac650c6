"""The printer: values and formulas as LaTeX, in the order that their author wrote them."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from stepmark.notation import layout
from stepmark.notation.decimals import cut_off, decimal_text, unit
from stepmark.notation.formula import formula
from stepmark.notation.layout import ATOM, DOTS, LAYOUTS, PRODUCT, SIGNED, Piece
from stepmark.notation.symbols import entry, is_entry, spelt, symbol, words
from stepmark.notation.text import restored, stored
from stepmark.notation.tree import Call, Constant, Name, Node, is_call, walk
from stepmark.notation.values import Number, Rational, Value, entries, is_expression

Symbols = Mapping[str, str]

MAX_LIST_LENGTH = 12
"""A longer vector, row or column prints its first entries, dots, and its last."""
MAX_PLACES = 8
"""A number that needs more decimal places than this is a fraction."""
MAX_FRACTION_DIGITS = 20
"""One with more digits than this, as real data give, prints its first decimals and dots."""

_MAX_WORKING_DIGITS, _WORKING_FIGURES = 12, 6
_SMALL, _VAST = Rational(1, 10**6), 10**15

_MATRIX_ALGEBRA = frozenset(
    ("@", "transpose", "inverse", "det", "rank", "solve", "diag", "columns", "column")
) | {"adjugate", "null", "particular", "squared_norm"}


def value_latex(value: Value, measured: bool = False) -> str:
    """An exact value. Measurements (see `is_measured`) print as the decimals that they are."""
    return value_piece(value, measured).latex


def decimal_latex(value: Value, figures: int = 4) -> str:
    """A value with every number in it rounded to `figures` significant figures."""

    def near(part: Value) -> Piece:
        if isinstance(part, bool | str) or is_expression(part):
            return value_piece(part)
        number = part if isinstance(part, Rational) else restored(stored(part))
        return _digits(decimal_text(number, figures))

    return arranged(value, near).latex


def formula_latex(text: str, symbols: Symbols) -> str:
    """A formula in symbols. A name that is not in `symbols` prints as it is spelt."""
    return tree_latex(formula(text).tree, symbols)


def tree_latex(tree: Node, symbols: Symbols) -> str:
    if any(isinstance(node, Call) and node.operation in _MATRIX_ALGEBRA for node in walk(tree)):
        symbols = {name: entry(latex, "") for name, latex in symbols.items()}
    return _symbolic(tree, symbols).latex


def polynomial_latex(coefficients: Sequence[Value], measured: bool = False) -> str:
    """The polynomial in x with these coefficients, the constant first; highest power first."""
    terms, measured = [], measured or is_measured(tuple(coefficients))
    for degree, coefficient in enumerate(coefficients):
        if coefficient:
            x = Piece("x" if degree == 1 else f"x^{{{degree}}}")
            factor = value_piece(coefficient, measured)
            terms.append(layout.times(factor, x) if degree else factor)
    return layout.added(terms[::-1]).latex if terms else "0"


def is_measured(value: Value) -> bool:
    """Whether numbers look read off an instrument (12.35) and not worked by hand (15/4).

    They do if all end as decimals, and one of them would make a clumsy fraction.
    """
    if type(value) is not tuple:
        return _is_clumsy(value) and ends(value)
    numbers = entries(value)
    return any(map(_is_clumsy, numbers)) and all(map(ends, numbers))


def _is_clumsy(number: Value) -> bool:
    if type(number) is not Rational or number.denominator == 1:
        return False
    above, below = abs(number.numerator), number.denominator
    return bool(above > 10 if below == 10 else above > 99 and (below % 5 == 0 or below in (2, 4)))


def ends(value: Value) -> bool:
    """Whether a value is a number that a short decimal gives exactly."""
    return type(value) is Rational and 10**MAX_PLACES % value.denominator == 0


def is_unwieldy(value: Value) -> bool:
    """Whether a number is, as real data make them, too long to follow in its exact form."""
    if type(value) is Rational:
        if value.denominator < 1000 or ends(value):
            return False
    elif isinstance(value, tuple | bool | str) or is_expression(value):
        return False
    return sum(map(str.isdigit, str(value))) > _MAX_WORKING_DIGITS


def value_piece(value: Value, measured: bool = False) -> Piece:
    if measured and is_unwieldy(value) and _SMALL < abs(number := restored(stored(value))) < _VAST:
        start = cut_off(number, min(unit(number, _WORKING_FIGURES), Rational(1, 10)))
        point = ".0" if start.denominator == 1 else ""
        return _digits(rf"{decimal_text(start, 30)}{point}\ldots")
    if type(value) is Rational:
        return _number(value, measured)
    if isinstance(value, tuple):
        measured = measured or is_measured(value)
        return arranged(value, lambda part: value_piece(part, measured))
    if isinstance(value, bool | str):
        return Piece(words(str(stored(value))))
    return _symbolic(formula(str(stored(value))).tree, {})


def constant_piece(constant: Constant) -> Piece:
    if not constant.digits:
        return value_piece(constant.value)
    return _digits(constant.digits)


def arranged(value: Value, printed: Callable[[Value], Piece]) -> Piece:
    """A number alone, a vector as a tuple, or a matrix, with each entry `printed`."""
    if not isinstance(value, tuple):
        return printed(value)

    def row(items: Value) -> list[Piece]:
        return [DOTS if at is None else arranged(items[at], printed) for at in places(len(items))]

    if not value or not all(isinstance(part, tuple) for part in value):
        return layout.vector(*row(value))
    gap = [Piece(r"\vdots")] * len(places(len(value[0])))
    return layout.matrix([gap if at is None else row(value[at]) for at in places(len(value))])


def places(count: int, most: int = MAX_LIST_LENGTH) -> Sequence[int | None]:
    """Which of `count` entries to print. `None` stands for those left out."""
    return range(count) if count <= most else (0, 1, None, count - 1)


@lru_cache(maxsize=4096)
def _number(number: Number, measured: bool) -> Piece:
    above, below = number.numerator, number.denominator
    if below == 1:
        return _digits(str(above))
    whole, part = divmod(abs(above) * 10**MAX_PLACES // below, 10**MAX_PLACES)
    decimal = f"{'-' * (above < 0)}{whole}.{int(part):0{MAX_PLACES}}"
    if ends(number) and (measured or is_measured(number)):
        return _digits(decimal.rstrip("0"))
    if len(f"{abs(above)}{below}") > MAX_FRACTION_DIGITS and 1000 * abs(above) > below:
        return _digits(decimal.rstrip("0") if ends(number) else rf"{decimal}\ldots")
    return layout.fraction(above, below)


def _digits(text: str) -> Piece:
    figures, _, exponent = text.lower().partition("e")
    if exponent:
        return Piece(rf"{figures} \times 10^{{{int(exponent)}}}", PRODUCT, True)
    return Piece(text, SIGNED if text[0] == "-" else ATOM, True)


def _symbolic(node: Node, symbols: Symbols) -> Piece:
    def printed(*nodes: Node) -> list[Piece]:
        return [_symbolic(part, symbols) for part in nodes]

    match node:
        case Constant():
            return constant_piece(node)
        case Name(name):
            return symbol(symbols.get(name) or spelt(name))
        case Call("list", rows) if rows and all(is_call(row, "list") for row in rows):
            return layout.matrix([printed(*row.operands) for row in rows if isinstance(row, Call)])
        case Call("sum" | "mean" | "count" as operation, [Call("list", items)]) if items:
            return totalled(operation, printed(*items), len(items))
        case Call("sum" | "mean" | "count" as operation, [operand]):
            return _sigma(operation, operand, symbols)
        case Call(name, [Call("list", items)]) if name in layout.OF_A_LIST:
            return LAYOUTS[name](*printed(*items))
        case Call("select", operands):
            whole, which = printed(*operands)
            if which.binding == ATOM and is_entry(whole.latex) and not is_entry(which.latex):
                return replace(whole, latex=entry(whole.latex, which.latex))
            return layout.subscript(whole, which.latex)
    return LAYOUTS[node.operation](*printed(*node.operands))


def totalled(operation: str, terms: Sequence[Piece], count: int) -> Piece:
    """A sum, mean or count, written out term by term."""
    size, total = _digits(str(count)), layout.added(terms)
    if operation != "mean":
        return total if operation == "sum" else size
    if r"\frac" in total.latex or "(" in total.latex:
        return layout.times(layout.over(_digits("1"), size), total)
    return layout.over(total, size)


def _sigma(operation: str, operand: Node, symbols: Symbols) -> Piece:
    """A sum, mean or count over the points. A selection of them goes under the Σ."""
    tests: set[Node] = set()
    term = _unselected(operand, tests)
    if len(tests) != 1:
        term, tests = operand, set()
    condition = "".join(_symbolic(test, symbols).latex for test in tests)
    size = Piece(f"N_{{{condition}}}" if condition else "N")
    if operation == "count":
        return size
    total = layout.sigma(_symbolic(term, symbols), condition)
    return total if operation == "sum" else layout.times(layout.over(_digits("1"), size), total)


def _unselected(node: Node, tests: set[Node]) -> Node:
    """`node` without its selections by a comparison, which are added to `tests`."""
    match node:
        case Call("select", [whole, Call("==" | "!=" | "<" | "<=" | ">" | ">=") as test]):
            tests.add(test)
            return whole
        case Call(operation, operands) if operation not in ("sum", "mean", "count"):
            return Call(operation, tuple(_unselected(part, tests) for part in operands))
    return node
