"""The compact key for marking on paper: each blank's label and its answer, sheet by sheet."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from string import ascii_uppercase

from stepmark.course.key import Blank, Key, Sheet
from stepmark.notation.functions import SYMBOLIC
from stepmark.notation.symbols import words
from stepmark.notation.text import restored
from stepmark.notation.working import worked
from stepmark.phrases import Language, phrases
from stepmark.writers.views.sheet import Header, header


@dataclass(frozen=True, slots=True)
class KeyEntry:
    header: Header
    """It names no student where the entry serves everyone who has a version."""
    answers: tuple[tuple[str, str], ...]
    """Each blank's label, and its answer as LaTeX."""


def key_entries(key: Key, sheets: Iterable[Sheet]) -> Iterator[KeyEntry]:
    """An entry for each sheet, or just one for a version whose sheets are all alike."""
    versions: dict[str, list[Sheet]] = {}
    for sheet in sheets:
        versions.setdefault(sheet.version, []).append(sheet)
    for version, dealt in sorted(versions.items()):
        if (
            version
            and len(dealt) > 1
            and all(sheet.questions == dealt[0].questions for sheet in dealt)
        ):
            entry = _entry(key, dealt[0])
            yield replace(entry, header=replace(entry.header, student="", name="", code=""))
        else:
            yield from (_entry(key, sheet) for sheet in dealt)


def _entry(key: Key, sheet: Sheet) -> KeyEntry:
    answers = [(blank.label, _answer(blank, key.language)) for blank in key.blanks(sheet)]
    return KeyEntry(header(key, sheet), tuple(answers))


def _answer(blank: Blank, language: Language) -> str:
    right = blank.variant.answers[blank.step.name]
    if offered := blank.variant.options.get(blank.step.name):
        return words(ascii_uppercase[offered.index(right)])
    if right in ("true", "false"):
        return words(phrases("sheet", language)[str(right)])
    value = restored(right, blank.question.unknowns, SYMBOLIC)
    working = worked("answer", {}, {"answer": value})
    return f"{working.value} {working.decimal}".rstrip()
