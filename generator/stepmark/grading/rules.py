"""The teacher's rules for handing in and handing back, kept in `record/rules.toml`."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from stepmark.course.key import Key
from stepmark.course.settings_file import read_toml, share, validated
from stepmark.errors import InputError, at, unknown
from stepmark.folder import Folder, write_whole
from stepmark.grading.intake.times import local_time
from stepmark.marking.policy import Share
from stepmark.phrases import TEMPLATES
from stepmark.tables.encoding import encoding_of

Reveal = Literal["nothing", "values", "solutions"]

_PERCENTAGES = ("late_percent", "late_percent_per_day")
# A zone's name is ambiguous (CST), and ignoring it would charge students who were in time.
_NAMED_ZONE = re.compile(r"(?i)(:\d\d|[ap]\.?m\b\.?) *(?![ap]\.?m\b|utc$|z$)[a-z]+[-+\d:]*$")
_BY_STUDENT = ("extensions", "handed_in")


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """Times are local, with no zone. The file that is first written explains each rule."""

    deadline: datetime | None = None
    late_percent: Share = "0"
    late_percent_per_day: Share = "0"
    extensions: dict[str, datetime] = field(default_factory=dict)
    handed_in: dict[str, datetime] = field(default_factory=dict)
    attempts: Annotated[int, Meta(ge=1)] | None = None
    release_marks: bool = False
    release_solutions: bool = False
    reveal: Reveal | None = None
    pdf: bool = False

    def due(self, student: str) -> datetime | None:
        return self.extensions.get(student, self.deadline)

    def days_late(self, student: str, time: datetime | None) -> int:
        """A day that has begun counts whole. All of the deadline's own minute is in time."""
        due = self.due(student)
        if due is None or time is None:
            return 0
        return max(ceil((time.replace(second=0, microsecond=0) - due) / timedelta(days=1)), 0)

    def penalty(self, days_late: int) -> Fraction:
        """The share of the score that is lost."""
        if not days_late:
            return Fraction(0)
        percent = Fraction(self.late_percent) + days_late * Fraction(self.late_percent_per_day)
        return min(percent / 100, Fraction(1))


def rules_path(folder: Folder) -> Path:
    return folder.record / "rules.toml"


def read_rules(folder: Folder, key: Key, changes: Mapping[str, Any] | None = None) -> Rules:
    """The rules in force, or those that `write_rules` would leave after the same `changes`."""
    path = rules_path(folder)
    table = (read_toml(path) if path.exists() else {}) | dict(changes or {})
    with at(path):
        return _checked(validated(_tidied(table), Rules), key)


def write_rules(folder: Folder, key: Key, changes: Mapping[str, Any] | None = None) -> Rules:
    """Start the file if there is none, and set `changes` in it; `None` unsets a rule.

    The teacher's own comments stay. Nothing is written unless the result is valid.
    """
    rules, path = read_rules(folder, key, changes), rules_path(folder)
    if changes or not path.exists():
        import tomlkit

        content = (path if path.exists() else TEMPLATES / "rules.toml").read_bytes()
        document = tomlkit.parse(content.decode(encoding_of(content) or "utf-8"))
        for name, value in (changes or {}).items():
            if value is None:
                document.pop(name, None)
            else:
                document[name] = value
        write_whole(path, tomlkit.dumps(document))
    return rules


def _tidied(table: dict[str, Any]) -> dict[str, Any]:
    table = {name: value for name, value in table.items() if value is not None}
    for name in table.keys() & _PERCENTAGES:
        table[name] = share(str(table[name]).rstrip("%％ "))
    if isinstance(table.get("reveal"), str):
        table["reveal"] = table["reveal"].strip().lower()
    if "deadline" in table:
        table["deadline"] = _moment("deadline", table["deadline"])
    for name in table.keys() & _BY_STUDENT:
        if isinstance(times := table[name], dict):
            if misplaced := times.keys() & Rules.__struct_fields__:
                raise InputError(
                    f"{min(misplaced)} is under [{name}]; move it to the top of the file"
                )
            table[name] = {id: _moment(f"{name}, {id}", time) for id, time in times.items()}
    return table


def _moment(place: str, written: object) -> datetime:
    """The year comes first, which leaves one reading. A date alone lasts to its end."""
    text = str(written).strip()
    if _NAMED_ZONE.search(text):
        raise InputError(f"{place}: '{text}' names a time zone; give your local time, or UTC")
    has_time = len(re.findall(r"\d+", text)) > 3 or re.search(r"\d ?[ap]\.?m\b", text, re.I)
    if re.match(r"\d{4}\D", text) and (moment := local_time(text if has_time else f"{text} 23:59")):
        return moment
    raise InputError(f"{place}: cannot read the time '{text}'; write it as \"2026-03-02 18:30\"")


def _checked(rules: Rules, key: Key) -> Rules:
    for name in _PERCENTAGES:
        if Fraction(getattr(rules, name)) > 100:
            raise InputError(f"{name}: a percentage is from 0 to 100")
    for name in _BY_STUDENT:
        if strangers := getattr(rules, name).keys() - key.sheet.keys():
            raise InputError(f"{name}: {unknown('student', min(strangers), key.sheet)}")
    return rules
