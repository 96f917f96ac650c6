"""Fractions that a spreadsheet has turned into dates."""

import re

from stepmark.notation.reading.unreadable import Unreadable

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PARTS = {
    "D": r"(?P<day>[0-2]?[1-9]|[123]0|31)",
    "M": r"(?P<month>0?[1-9]|1[0-2])",
    "N": rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?",
    "Y": r"(?P<year>(?:19|20)\d\d)",
    "S": r"(?P<year>(?:19|20)?\d\d)",
}
_TIME = r"(?:[ t,]+(?:[上下]午 ?)?\d\d?:\d\d[\d:.]*(?: ?[ap]m|z|[+-][\d:]+)?)?"
_LAYOUTS = (
    r"Y([-/.])M\2D",
    r"M([-/.])D\2Y",
    r"D([-/.])M\2Y",
    # With a short year it could be a division, so only the years about now count.
    r"M/D/(?P<year>[23]\d)",
    r"D/M/(?P<year>[23]\d)",
    r"D[-/. ]{0,2}N(?:[-/ ]S)?",
    r"N[-/ ]D(?:(?:, ?|[-/ ])S)?",
    r"N[-/ ]S",
    r"(?:S ?年 ?)?M ?月 ?D ?[日号]?",
    r"S ?年 ?M ?月",
    r"D-M月",
)
_DATES = [re.sub(r"[DMNYS]", lambda part: _PARTS[part[0]], layout) + _TIME for layout in _LAYOUTS]
_LIKE_A_DATE = re.compile(rf"\d+([-/.])\d+\1\d|.{{0,12}}?(?:月|{'|'.join(_MONTHS)})", re.I)


def refuse_a_date(text: str) -> None:
    """Which of day and month came first depends on the teacher's computer, so none is chosen."""
    if _LIKE_A_DATE.match(text):
        for date in _DATES:
            if found := re.fullmatch(date, text.lower()):
                raise Unreadable("date", _fractions(**found.groupdict()))


def _fractions(month: str, day: str = "", year: str | None = None) -> tuple[str, ...]:
    number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
    pairs = [(number, int(day)), (int(day), number)] if day else []
    if year and int(day or 1) == 1:
        # 1/50 fits no day of January, so it became the first of January 1950.
        pairs.append((number, int(year) % 100 or int(year)))
    return tuple(dict.fromkeys(f"{above}/{below}" for above, below in pairs))
