"""The evaluator: a tree becomes a function from named values to a value."""

from collections.abc import Callable
from operator import itemgetter

from stepmark.notation.functions import Operations
from stepmark.notation.tree import Call, Constant, Name, Node
from stepmark.notation.values import Value, Values


def evaluator(node: Node, operations: Operations) -> Callable[[Values], Value]:
    """Walk `node` once, so that a formula worked for a whole class is not walked again."""
    match node:
        case Constant(value):
            return lambda values: value
        case Name(name):
            return itemgetter(name)
        case Call("if", operands):
            test, then, otherwise = (evaluator(part, operations) for part in operands)
            return lambda values: then(values) if test(values) else otherwise(values)
    operation = operations[node.operation]
    match [evaluator(operand, operations) for operand in node.operands]:
        case [only]:
            return lambda values: operation(only(values))
        case [left, right]:
            return lambda values: operation(left(values), right(values))
        case parts:
            return lambda values: operation(*[part(values) for part in parts])
