"""Bounds that keep reading quick. They count size and not time, so every machine agrees."""

from stepmark.notation.reading.unreadable import Unreadable

MOST_CHARACTERS = 2_000
MOST_LEVELS = 50
"""Brackets within brackets, and likewise powers of powers and roots of roots."""
MOST_BITS = 3_000
"""In any numerator or denominator on the way: about 900 digits."""
MOST_TERMS = 120
HIGHEST_DEGREE = 100
MOST_STRAY_LETTERS = 8
"""Unknowns that are not the question's."""
LARGEST_QUOTIENT = 100_000
"""Bits in the integers that cancelling a quotient of polynomials would work with."""
MOST_WORK = 12_000
"""For the whole of an answer, counted in products of two terms."""


def check_length(typed: str) -> None:
    if len(typed) > MOST_CHARACTERS:
        raise Unreadable("too_long", MOST_CHARACTERS)


def check_level(level: int) -> None:
    if level > MOST_LEVELS:
        raise Unreadable("too_deep", MOST_LEVELS)
