"""`cards`: a deck of flashcards for the course, or one for each student from their own work."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import get_args

from stepmark.course.assignment import read_assignment
from stepmark.course.issuing import Plan
from stepmark.course.key import Key
from stepmark.course.key_file import read_key
from stepmark.errors import InputError, at, unknown
from stepmark.exercises.concepts import TOPICS
from stepmark.exercises.library import Library
from stepmark.folder import Folder, file_stem, staged, write_whole
from stepmark.grading.record import Record
from stepmark.grading.results import mark_class
from stepmark.grading.rules import read_rules
from stepmark.phrases import Language, known_language, phrases
from stepmark.progress import Progress, silently
from stepmark.writers.cards.deck import Deck, Paper
from stepmark.writers.cards.drawing import Drills, conventions
from stepmark.writers.cards.formats import FORMATS, known_format
from stepmark.writers.cards.personal import Miss, Practice, class_misses
from stepmark.writers.cards.syllabus import course_cards


@dataclass(frozen=True)
class PersonalDecks:
    folder: Path
    files: dict[str, Path]
    """By student. One who missed nothing, or handed nothing in, has none."""
    held_back: int
    """How many misses have no cards yet, since those would give away an open sheet's answer."""


def cards(
    out: str | Path,
    *,
    language: Language | None = None,
    topics: str | Collection[str] = (),
    assignment: str | Path | None = None,
    seed: str | int = "",
    exercises: str | Path | None = None,
    paper: Paper | None = None,
) -> Deck:
    """Write a deck to `out`, whose ending picks the format: .apkg, .pdf, .html or .tsv.

    It covers the whole course, or only `topics`, or only what an `assignment` (its file or its
    folder) sets; that also supplies the language and the paper. A new `seed` gives the drills
    new numbers. `exercises` is a folder of the teacher's own.
    """
    path, own = Path(out), Path(exercises) if exercises else None
    with at(path):
        format = known_format(path.suffix)
    if paper and paper not in get_args(Paper):
        raise InputError(unknown("paper", paper, get_args(Paper)))
    key = _key_of(Path(assignment)) if assignment else None
    if assignment and Path(assignment).is_file():
        own = own or Path(assignment).parent / "exercises"
    if key:
        _require_exercises(key, own)
    language = known_language(language or (key.language if key else "en"))
    drills = Drills(str(seed), [key] if key else [], own)
    set_here = {one.exercise: conventions(one.settings) for one in key.questions} if key else {}
    ours = Library().names()
    drawers = [drills.drawer(name, "easy", set_here.get(name, ())) for name in Library(own).names()]
    known = list(dict.fromkeys([*TOPICS, *(one.exercise.topic for one in drawers)]))
    # A shared step goes where it is first taught, and a teacher's exercise takes none of ours.
    drawers.sort(
        key=lambda one: (
            one.exercise.name not in ours,
            known.index(one.exercise.topic),
            len(one.question.steps),
        )
    )
    topics = [topics] if isinstance(topics, str) else topics
    for topic in set(topics).difference(known):
        raise InputError(unknown("topic", topic, known))
    every = course_cards(drawers, set_here or None, drills, language)
    chosen = tuple(card for card in every if not topics or card.topic in topics)
    if not chosen:
        raise InputError(f"there are no cards on {', '.join(topics)} here; choose another topic")
    title = phrases("cards", language)["title"]
    deck = Deck(title, language, chosen, paper=paper or (key.paper if key else "a4"))
    write_whole(path, FORMATS[format](deck))
    return deck


def personal_cards(
    directory: str | Path,
    out: str | Path | None = None,
    *,
    format: str = "apkg",
    language: Language | None = None,
    seed: str | int = "",
    exercises: str | Path | None = None,
    progress: Progress = silently,
) -> PersonalDecks:
    """Write each student of a graded assignment a deck on what they missed, in their language.

    The files go in the folder `out`, which is `results/cards` by default.
    """
    folder, own = Folder(Path(directory)), Path(exercises) if exercises else None
    format, key = known_format(format), read_key(folder)
    target = Path(out).resolve() if out else folder.results / "cards"
    if target.is_file() or target.suffix.lower().removeprefix(".") in FORMATS:
        raise InputError(f"{out}: there is a file for each student, so name a folder for them")
    _require_exercises(key, own)
    practice, files, held_back = Practice(Drills(str(seed), [key], own)), {}, 0
    with folder.locked():
        history = Record(folder).history()
        results = mark_class(key, history, read_rules(folder, key), progress)
        if not results.students:
            raise InputError(
                f"{directory}: no answers have been marked; run `stepmark grade` first"
            )
        missed = class_misses(results, history, practice, datetime.now())
        with staged(target) as draft:
            for sheet, misses, waiting in progress(missed, len(results.students), "Decks"):
                held_back += waiting
                spoken = known_language(language or key.language_of(sheet))
                if own_cards := practice.cards(misses, spoken):
                    title = " · ".join(filter(None, (key.title, sheet.student, sheet.name)))
                    deck = Deck(title, spoken, own_cards, f"{key.id} {sheet.student}", key.paper)
                    files[sheet.student] = file = target / f"{file_stem(sheet.student)}.{format}"
                    (draft / file.name).write_bytes(FORMATS[format](deck))
        if not out:
            for stale in set(target.glob(f"*.{format}")).difference(files.values()):
                stale.unlink()
    return PersonalDecks(target, files, held_back)


def practice_deck(
    misses: Iterable[Miss | tuple[str, str, str | None]],
    *,
    format: str = "apkg",
    language: Language = "en",
    seed: str | int = "",
    keys: Iterable[Key] = (),
    exercises: str | Path | None = None,
) -> bytes:
    """The file of a deck on `misses`: each an exercise, a step, and a mistake or `None`.

    `keys` are the assignments that are still open. No card gives away an answer of theirs.
    """
    format, language, keys = known_format(format), known_language(language), tuple(keys)
    practice = Practice(Drills(str(seed), keys, Path(exercises) if exercises else None))
    in_use = {question.exercise for key in keys for question in key.questions}
    missed = (one if isinstance(one, Miss) else Miss(*one) for one in misses)
    safe = (miss for miss in missed if not (miss.exercise in in_use and practice.gives_away(miss)))
    chosen = practice.cards(safe, language)
    if not chosen:
        raise InputError(phrases("cards", language)["nothing_missed"])
    return FORMATS[format](
        Deck(phrases("cards", language)["practice"], language, chosen, "practice")
    )


def _key_of(assignment: Path) -> Key:
    """A folder's key, or a file's, which has no sheets yet."""
    if assignment.is_dir():
        return read_key(Folder(assignment))
    if not assignment.exists():
        raise InputError(f"{assignment}: there is no such assignment file or folder")
    written = read_assignment(assignment)
    with at(assignment):
        return Plan(written, assignment.parent).key


def _require_exercises(key: Key, own: Path | None) -> None:
    for name in {question.exercise for question in key.questions}.difference(Library(own).names()):
        raise InputError(f"new drills need the exercise '{name}'; give its folder with --exercises")
