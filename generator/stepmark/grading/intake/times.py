"""Timestamps as forms write them. The whole column says whether the day or the month is first."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

_MAX_LENGTH = 80
_DAY_ZERO = datetime(1899, 12, 30)
_IN_UTC = re.compile(r"[\d ](UTC|Z) *$", re.IGNORECASE)
_NUMERIC = re.compile(
    r"(\d{1,4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,4})日?(?: ?星期.)?"
    r"(?:[ ,]*(上午|下午)? ?(\d{1,2})[:.](\d\d)(?:[:.](\d\d))? ?([ap]\.?m\b\.?|上午|下午)?)?"
    # Google Forms adds the zone of the form's owner, whose local time this already is.
    r"(?: ?[a-z]{1,5}(?:[-+][\d:]+)?)?"
)


def readings(texts: Sequence[str]) -> list[list[datetime | None]]:
    """The times in a column: once, or twice if `3/2/2026` has two readings, the likelier first."""
    orders = [[local_time(text, day_first) for text in texts] for day_first in (False, True)]
    if any(re.match(r"\d+\.\d+\.", text) for text in texts):
        return [orders[1]]
    fewest = min(times.count(None) for times in orders)
    whole = [times for times in orders if times.count(None) == fewest]
    if len(whole) == 1 or orders[0] == orders[1]:
        return whole[:1]
    # A class hands in within days, not on the same day of several months.
    return sorted(whole, key=lambda times: max(filter(None, times)) - min(filter(None, times)))


def local_time(text: str, day_first: bool = False) -> datetime | None:
    """The moment that `text` names, in local time with no zone, if it names one."""
    if not text or len(text) > _MAX_LENGTH:
        return None
    try:
        moment = _moment(unicodedata.normalize("NFKC", text).strip(), day_first)
        if moment and _IN_UTC.search(text):
            moment = moment.replace(tzinfo=UTC)
        return moment.astimezone().replace(tzinfo=None) if moment and moment.tzinfo else moment
    except (ValueError, OverflowError, OSError):
        return None


def _moment(text: str, day_first: bool) -> datetime | None:
    if parts := _NUMERIC.fullmatch(text.lower()):
        return _from_numbers(parts, day_first)
    if re.fullmatch(r"[4-6]\d{4}(\.\d+)?", text):  # A cell that has lost its date format.
        return _DAY_ZERO + timedelta(seconds=round(float(text) * 86_400))
    if re.match(r"\d{4}-\d\d-\d\d", text):
        return datetime.fromisoformat(text)
    if re.search(r"[A-Za-z]{3}", text) and re.search(r"\b20\d\d\b", text):
        from dateutil.parser import parse

        return parse(text, ignoretz=True, default=datetime(2000, 1, 1))
    return None


def _from_numbers(parts: re.Match[str], day_first: bool) -> datetime:
    date = [int(part) for part in parts.group(1, 2, 3)]
    if len(parts[1]) == 4:
        year, month, day = date
    elif day_first:
        day, month, year = date
    else:
        month, day, year = date
    hour, minute, second = (int(part or 0) for part in parts.group(5, 6, 7))
    if half := parts[4] or parts[8]:
        hour = hour % 12 + 12 * half.startswith(("p", "下"))
    return datetime(year + 2000 * (year < 100), month, day, hour, minute, second)
