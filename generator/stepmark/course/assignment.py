"""The assignment file, as a teacher writes it."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from stepmark.course.key import Cover, Form
from stepmark.course.paper import Paper
from stepmark.course.settings_file import read_toml, share, validated
from stepmark.errors import InputError, at
from stepmark.exercises.exercise import Choice, Level
from stepmark.marking.policy import Policy, Share
from stepmark.phrases import Language

MAX_QUESTIONS = 100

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
    question: Annotated[list[Entry], Meta(min_length=1, max_length=MAX_QUESTIONS)]
    language: Language = "en"
    seed: str | int | None = None
    paper: Paper = "a4"
    versions: Annotated[int, Meta(ge=1, le=26)] | None = None
    shuffle: bool | None = None
    pools: dict[str, Annotated[int, Meta(ge=1)]] = field(default_factory=dict)
    exam: Cover | None = None
    marking: Policy = field(default_factory=Policy)

    @property
    def ids(self) -> list[str]:
        return [entry.id or f"q{number}" for number, entry in enumerate(self.question, 1)]

    @property
    def entries(self) -> dict[str, Entry]:
        return dict(zip(self.ids, self.question, strict=True))

    @property
    def shuffled(self) -> bool:
        return self.exam is not None if self.shuffle is None else self.shuffle


def read_assignment(path: Path) -> Assignment:
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
        raise InputError(f"{path} is a table; the assignment is a .toml file, as `init` writes")
    table = _tidied(read_toml(path))
    with at(path):
        assignment = validated(table, Assignment)
        _refuse_repeated_ids(assignment)
    return assignment


def _refuse_repeated_ids(assignment: Assignment) -> None:
    ids = [id.lower() for id in assignment.ids]
    for number, id in enumerate(ids, 1):
        if (first := ids.index(id) + 1) < number:
            both = f"questions {first} and {number} both have the id '{id}'"
            raise InputError(f"{both}; give one of them another")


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
