"""What a student types, read as a careful teacher would read it, or refused with a reason.

An answer passes through `keyboards`, `latex`, `words`, `chains`, `numerals`, `tokens`,
`gaps`, `grammar` and `arithmetic`, in that order. Nothing typed is ever run as Python.
"""

from stepmark.notation.reading.answers import read_answer
from stepmark.notation.reading.choices import read_choice, read_truth
from stepmark.notation.reading.keyboards import is_blank
from stepmark.notation.reading.keys import read_key
from stepmark.notation.reading.readings import Reading
from stepmark.notation.reading.unreadable import Unreadable

__all__ = [
    "Reading",
    "Unreadable",
    "is_blank",
    "read_answer",
    "read_choice",
    "read_key",
    "read_truth",
]
