"""The one tree that authors' formulas and students' answers are both read into."""

from collections.abc import Iterator
from typing import Any, TypeAlias, TypeGuard

from msgspec import Struct


class Constant(Struct, frozen=True):
    """A number, a truth value or a label."""

    value: Any
    digits: str = ""
    """How a number was written, so that a decimal prints as one."""


class Name(Struct, frozen=True):
    name: str


class Call(Struct, frozen=True):
    """An operator or a function, named as in `functions.OPERATIONS`, with its operands."""

    operation: str
    operands: tuple["Node", ...]


Node: TypeAlias = Constant | Name | Call


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call):
        for operand in node.operands:
            yield from walk(operand)


def is_call(node: Node, operation: str) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.operation == operation


def unsigned(node: Node) -> Node:
    return node.operands[0] if is_call(node, "negative") else node
