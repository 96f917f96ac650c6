"""What a student handed in, and what in a class's files needs the teacher."""

import re
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from stepmark.course.key import Sheet, Variant

OWN_CLOCK = "from the student's own clock"

_ROW = re.compile(r" row \d+$")


class Submission(Struct, frozen=True):
    student: str
    code: str
    """The sheet that these answers belong to."""
    answers: dict[str, str]
    """By blank id, exactly as typed. A blank that the source had no place for is left out."""
    source: str
    """Where to look it up: `answers.csv row 9`."""
    time: datetime | None = None
    """When it was handed in, in local time with no zone."""
    time_doubt: str = ""
    """Why `time` cannot settle whether it was late, if it cannot: `OWN_CLOCK`, for one.

    Such a time still orders a student's submissions. Against a deadline, the teacher is told.
    """
    drawn: tuple[Variant, ...] = ()
    """The variants that a quiz drew at random, which were answered in place of the sheet's own."""
    plain: bool = False
    """Whether its table has no stamp or sheet code to tie it to this assignment."""

    @property
    def file(self) -> str:
        return _ROW.sub("", self.source)

    def answered(self, sheet: Sheet) -> Sheet:
        """The student's `sheet`, with the questions to mark these answers against."""
        return replace(sheet, questions=self.drawn) if self.drawn else sheet


class Problem(Struct, frozen=True):
    message: str
    student: str | None = None
