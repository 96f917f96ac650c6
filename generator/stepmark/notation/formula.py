"""Authors' formulas. Python's parser supplies the grammar; nothing is ever run as Python."""

import ast
import re
from collections.abc import Callable
from functools import lru_cache

from stepmark.errors import unknown
from stepmark.notation.evaluate import evaluator
from stepmark.notation.functions import IRRATIONAL, NUMERIC, Operations, simplest
from stepmark.notation.tree import Call, Constant, Name, Node, walk
from stepmark.notation.values import Rational, Value, Values

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.MatMult: "@",
    ast.USub: "negative",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
}
_SPECIAL_NAMES: dict[str, Node] = {
    "true": Constant(True),
    "false": Constant(False),
    "pi": Call("pi", ()),
    "λ": Name("lambda"),
}


class FormulaError(ValueError):
    """Text that is not a formula."""


class Formula:
    """A parsed formula. Call it with named values; it raises `Undefined` where it has none."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = _parse(text)
        nodes = list(walk(self.tree))
        self.names = tuple(dict.fromkeys(node.name for node in nodes if isinstance(node, Name)))
        self.operations = frozenset(node.operation for node in nodes if isinstance(node, Call))
        self.irrational = bool(self.operations & IRRATIONAL)
        self._evaluators: dict[int, Callable[[Values], Value]] = {}

    def __call__(self, values: Values, operations: Operations = NUMERIC) -> Value:
        # Tables of operations last as long as the program, so their identity can name them.
        work = self._evaluators.get(id(operations))
        if work is None:
            work = self._evaluators[id(operations)] = evaluator(self.tree, operations)
        value = work(values)
        return value if type(value) is Rational else simplest(value)


formula = lru_cache(maxsize=4096)(Formula)


def _parse(text: str) -> Node:
    source = re.sub(r"\blambda\b", "λ", " ".join(text.split())).replace("^", "**")
    try:
        return _convert(ast.parse(source, mode="eval").body, source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise FormulaError(f"cannot read the formula '{text}': {cause}") from None


def _convert(node: ast.expr, source: str) -> Node:
    def call(operation: str, *operands: ast.expr) -> Call:
        return Call(operation, tuple(_convert(operand, source) for operand in operands))

    match node:
        case ast.Constant(str(label)):
            return Constant(label)
        case ast.Constant(int() | float()):
            # From the digits as written: 0.1 is a tenth, not the nearest float.
            digits = ast.get_source_segment(source, node) or ""
            if re.fullmatch(r"[\d.]+([eE][+-]?\d{1,3})?", digits):
                return Constant(Rational(digits), digits)
        case ast.Name(name):
            return _SPECIAL_NAMES.get(name, Name(name))
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return call(_OPERATORS[type(sign)], operand)
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            if type(sign) in _OPERATORS:
                return call(_OPERATORS[type(sign)], left, right)
        case ast.BoolOp(sign, operands):
            return call(_OPERATORS[type(sign)], *operands)
        case ast.IfExp(test, then, otherwise):
            return call("if", test, then, otherwise)
        case ast.List(items) | ast.Tuple(items):
            return call("list", *items)
        case ast.Subscript(value, which):
            return call("select", value, which)
        case ast.Call(ast.Name(name), operands, []):
            if name not in NUMERIC:
                raise ValueError(unknown("function", name, filter(str.isalpha, NUMERIC)))
            return call(name, *operands)
    raise ValueError(f"'{ast.unparse(node)}' is not part of the notation")
