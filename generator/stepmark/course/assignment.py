"""The assignment file, as a teacher writes it."""

import re
import tomllib
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from stepmark.course.key import Cover, Form
from stepmark.errors import InputError, unknown
from stepmark.exercises.exercise import Choice, Level
from stepmark.marking.verdict import Policy, Share
from stepmark.phrases import Language
from stepmark.tables.separated import encoding_of

MOST_QUESTIONS = 100
LARGEST_FILE = 1_000_000

Identifier = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,39}\Z")]


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """A teacher's own table, to draw each student's points from."""

    file: str
    x: str
    y: str
    x_name: str = ""
    y_name: str = ""


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """One `[[question]]`."""

    exercise: str
    id: Identifier | None = None
    level: Level = "standard"
    form: Form = "blanks"
    marks: Share | dict[str, Share] | None = None
    ask: Annotated[list[str], Meta(min_length=1)] | None = None
    hints: bool | None = None
    given: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Choice] = field(default_factory=dict)
    pool: str | None = None
    same_data_as: str | None = None
    table: Source | None = None
    dropped: bool = False


class Assignment(Struct, frozen=True, forbid_unknown_fields=True):
    title: Annotated[str, Meta(min_length=1, max_length=300)]
    question: Annotated[list[Entry], Meta(min_length=1, max_length=MOST_QUESTIONS)]
    language: Language = "en"
    seed: str | int | None = None
    paper: Literal["a4", "letter"] = "a4"
    versions: Annotated[int, Meta(ge=1, le=26)] | None = None
    shuffle: bool | None = None
    pools: dict[str, Annotated[int, Meta(ge=1)]] = field(default_factory=dict)
    exam: Cover | None = None
    marking: Policy = field(default_factory=Policy)

    @property
    def entries(self) -> dict[str, Entry]:
        return {entry.id or f"q{number}": entry for number, entry in enumerate(self.question, 1)}

    @property
    def shuffled(self) -> bool:
        return self.exam is not None if self.shuffle is None else self.shuffle


def read_assignment(path: Path) -> Assignment:
    try:
        assignment = msgspec.convert(_tidied(read_toml(path)), Assignment)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {explained(error, Assignment)}") from None
    ids = [(entry.id or f"q{n}").lower() for n, entry in enumerate(assignment.question, 1)]
    for number, id in enumerate(ids, 1):
        if (first := ids.index(id) + 1) < number:
            both = f"questions {first} and {number} both have the id '{id}'"
            raise InputError(f"{path}: {both}; give one of them another")
    return assignment


def read_toml(path: Path) -> dict[str, Any]:
    """Decimals stay text, so that 0.1 is a tenth."""
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path}: over {LARGEST_FILE:,} bytes, which no settings file needs")
    try:
        content = path.read_bytes()
        text = content.decode(encoding_of(content) or "utf-8")
        return tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
    except (ValueError, RecursionError) as error:
        advice = 'write each setting as name = value, with text in straight quotes ("…")'
        raise InputError(f"{path}: {error}; {advice}") from None


def explained(error: msgspec.ValidationError, model: type[Struct]) -> str:
    """The library's complaint, with the place and the remedy in a teacher's terms."""
    complaint, _, at = str(error).partition(" - at `$")
    kind: Any = msgspec.inspect.type_info(model)
    place = []
    for name, index in re.findall(r"\.(\w+)(?:\[(\d+)\])?", at):
        place.append(f"{name} {int(index) + 1}" if index else name)
        kind = next(part.type for part in kind.fields if part.name == name)
        kind = getattr(kind, "types", [kind])[0]
        kind = getattr(kind, "item_type", kind)
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", complaint, re.DOTALL):
        complaint = unknown("setting", found[1], [part.name for part in kind.fields])
    elif found := re.fullmatch(r"Invalid enum value '(.*)'", complaint, re.DOTALL):
        complaint = unknown("value", found[1], map(str, kind.values))
    elif found := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        line = "a [[question]] section" if found[1] == "question" else f"{found[1]} = …"
        complaint = f"'{found[1]}' is missing; add {line}"
    elif "matching regex" in complaint and place[-1] == "id":
        complaint = "an id is a letter, then up to 39 letters, digits, - or _"
    elif "matching regex" in complaint:
        complaint = 'write a number that is not negative, such as 2, 0.5 or "1/3"'
    else:
        complaint = complaint[0].lower() + complaint[1:].replace(" | null", "")
        for word, plainly in _PLAIN_TYPES.items():
            complaint = re.sub(rf"\b{word}\b", plainly, complaint.replace("`", ""))
    return f"{', '.join(place)}: {complaint}" if place else complaint


_PLAIN_TYPES = {
    "str": "text",
    "int": "a whole number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def _tidied(table: dict[str, Any]) -> dict[str, Any]:
    """Marks as exact text however they were written, and choices in any letter case."""
    entries = table.get("question")
    for part in [table, *(entries if isinstance(entries, list) else [])]:
        if not isinstance(part, dict):
            continue
        for name in part.keys() & {"language", "paper", "level", "form", "exercise"}:
            part[name] = part[name].strip().lower() if isinstance(part[name], str) else part[name]
        if "marks" in part:
            part["marks"] = share(part["marks"])
    if isinstance(marking := table.get("marking"), dict):
        marking |= {name: share(marking[name]) for name in marking.keys() - {"figures"}}
    if isinstance(exam := table.get("exam"), dict) and "date" in exam:
        exam["date"] = str(exam["date"])
    return table


def share(written: Any) -> Any:
    """A number of marks as exact text. Anything else is left for validation to refuse."""
    if isinstance(written, dict):
        return {name: share(part) for name, part in written.items()}
    if re.fullmatch(r"-?[0-9]{1,12}(\.[0-9]{1,12}|/[1-9][0-9]{0,11})?", str(written)):
        return str(Fraction(written))
    return written
