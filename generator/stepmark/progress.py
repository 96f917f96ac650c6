"""How long work reports its progress."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    """Passes `items` through, showing how many of `total` have gone by."""

    def __call__(self, items: Iterable[T], total: int, label: str) -> Iterable[T]: ...


def silently(items: Iterable[T], total: int, label: str) -> Iterable[T]:
    return items
