"""What a student's clues come to against one other sheet, and how much is enough.

The bits that are added and taken off here were set on simulated classes.
"""

from collections.abc import Sequence
from math import comb, log2
from typing import Literal, NamedTuple

from stepmark.grading.copying.clues import Clue

Source = Literal["key", "answers"]

_MARGINS: dict[Source, int] = {"key": 13, "answers": 19}
"""Slips seldom give a key's tidy values, but do repeat."""
_FEWEST_CHANCES = 1024
"""A small class gives few chances, but that is no reason to name anybody lightly."""
_FIT_BITS, _UNFIT_BITS = 2, 4
"""Copying gives answers that all fit; guessing gives a few among many that do not."""
_COHERENT_BITS = 4
"""Guesses do not follow from one another, as the answers on a sheet do."""
_STRETCH_BITS, _MAX_STRETCH_BITS = 2, 10
"""For each blank between the first clue and the last: a copier takes a stretch whole, from the
start of a question or to its end, while an honest student's own answers come in between."""


class Weighed(NamedTuple):
    clue: Clue
    holders: frozenset[str]
    """The students who have its value."""
    bits: float
    """Given how many do."""


def needed(source: Source, chances: int) -> float:
    """The bits that outweigh so many pairs of a suspect and another sheet."""
    return log2(max(chances, _FEWEST_CHANCES)) + _MARGINS[source]


def at_most(clues: Sequence[Clue]) -> float:
    return sum(clue.most_bits + _FIT_BITS for clue in clues) + _COHERENT_BITS + _MAX_STRETCH_BITS


def weight(offered: Sequence[Weighed], other: str) -> float:
    """The bits of one question's clues that fit `other`, less the cost of picking them out."""
    if not any(other in one.holders for one in offered):
        return 0
    fresh = [one for one in offered if not one.clue.is_carried]
    fitting = [one.bits + _FIT_BITS for one in fresh if other in one.holders]
    unfit = len(fresh) - len(fitting)
    picking = _UNFIT_BITS * unfit + log2(comb(len(fitting) + unfit, unfit))
    # Two slips that happen to fit drag some carried answers with them, so those that do not fit
    # cancel those that do. They cost no more, since a copier may go on alone from copied values.
    carried = sum(
        (one.bits + _FIT_BITS) * (1 if other in one.holders else -1)
        for one in offered
        if one.clue.is_carried
    )
    return sum(fitting) - picking + max(carried, 0)


def pattern_bits(fitting: Sequence[Clue], agreeing: dict[str, bool]) -> float:
    """`agreeing` tells, for each answered blank of their questions, whether the other has it."""
    ids, agree = list(agreeing), list(agreeing.values())
    first, last = (ids.index(clue.marked.blank.id) for clue in (fitting[0], fitting[-1]))
    is_unbroken = all(agree[:last]) or all(agree[first:])
    stretch = min(_STRETCH_BITS * (last - first - 1), _MAX_STRETCH_BITS) if is_unbroken else 0
    return stretch + (_COHERENT_BITS if any(clue.is_carried for clue in fitting) else 0)
