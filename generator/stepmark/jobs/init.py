"""`init`: an assignment to start from, and a sample roster."""

from pathlib import Path
from typing import NamedTuple

from stepmark.errors import InputError, unknown
from stepmark.folder import write_whole
from stepmark.phrases import TEMPLATES, Language, known_language, phrases
from stepmark.tables import csv_bytes

KINDS = ("homework", "quiz", "exam")


class Started(NamedTuple):
    assignment: Path
    roster: Path


def init(
    folder: str | Path = ".",
    *,
    kind: str = "homework",
    language: Language = "en",
    students: int = 5,
) -> Started:
    """Write a commented `homework.toml`, `quiz.toml` or `exam.toml`, and `roster.csv` if absent."""
    if kind not in KINDS:
        raise InputError(unknown("kind of assignment", kind, KINDS))
    assignment, roster = Path(folder, f"{kind}.toml"), Path(folder, "roster.csv")
    if assignment.exists():
        raise InputError(f"{assignment} is there already; move it, or name another folder")
    say = phrases("samples", known_language(language))
    text = (TEMPLATES / "starters" / assignment.name).read_text(encoding="utf-8")
    text = text.replace(phrases("samples", "en")["titles"][kind], say["titles"][kind])
    write_whole(assignment, text.replace('language = "en"', f'language = "{language}"'))
    if not roster.exists():
        rows = [[f"s{n:02}", say["student"].format(number=n)] for n in range(1, students + 1)]
        write_whole(roster, csv_bytes([["id", "name"], *rows]))
    return Started(assignment, roster)
