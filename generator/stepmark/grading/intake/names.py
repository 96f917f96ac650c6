"""People's names, which each system orders and punctuates in its own way."""

import re
import unicodedata

from rapidfuzz import fuzz

_MAX_LENGTH = 100
_ALIKE = 80
"""How alike, out of 100, two spellings of one person's name are."""


def spellings(name: str) -> list[str]:
    """A name's bare letters, starting from each of its words in turn."""
    letters = unicodedata.normalize("NFKD", name[:_MAX_LENGTH].casefold())
    words = re.sub(r"[^\w\s,]|_", "", letters).replace(",", " ").split()
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


def plainly_differ(name: str, other: str) -> bool:
    """Never so of names in two scripts, since one may be the other's romanisation."""
    first, second = spellings(name), spellings(other)
    if not (first and second) or first[0].isascii() != second[0].isascii():
        return False
    return all(fuzz.partial_ratio(a, b) < _ALIKE for a in first for b in second)
