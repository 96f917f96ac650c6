"""The review list as a workbook that the teacher edits, and their edits read back as decisions.

Each row ends in a stamp of what was written. Only a row that no longer fits its stamp is taken in,
so a file that has lain open cannot undo what was decided elsewhere in the meantime.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from stepmark.course.key import Key, Sheet
from stepmark.errors import InputError, unknown
from stepmark.folder import Folder
from stepmark.grading.marks.counting import Counted, counted
from stepmark.grading.messages import quoted
from stepmark.grading.record.history import Decision, History, Received
from stepmark.grading.review.cases import Case, decision_on
from stepmark.grading.submission import Problem
from stepmark.marking.scores import shown
from stepmark.tables import Table, column, header_row, parse_tables
from stepmark.tables.write import TEXT, as_text, new_workbook

STUDENTS_IN_ROW = 200

_MAX_SHOWN_LENGTH = 2000
_WIDTHS = {
    "state": 10,
    "students": 24,
    "blank": 12,
    "typed": 20,
    "note": 48,
    "meant": 14,
    "marks": 8,
    "out of": 7,
    "comment": 40,
    "confirm": 9,
    "stamp": 20,
}
_STAMPED = ("students", "blank", "meant", "marks", "comment", "confirm")
_TO_FILL = _STAMPED[2:]
_BETWEEN_STUDENTS = (r"[;；\n]", r"[;；\n,，、]", r"[;；,，、\s]")


@dataclass(frozen=True)
class Edits:
    decisions: tuple[Decision, ...] = ()
    problems: tuple[Problem, ...] = ()
    """While there are any, the file holds work that is not on record, and must be left alone."""


class _Word(NamedTuple):
    """One row's decision on one student's blank."""

    rank: tuple[bool, int]
    """The lowest wins: a decision before a cleared row, and one student's row before a group's."""
    place: str
    decision: Decision


def review_path(folder: Folder) -> Path:
    return folder.record / "review.xlsx"


def review_bytes(cases: Mapping[Case, Sequence[str]]) -> bytes:
    """Whole columns are text, so that 3/2 stays 3/2 even in a row that the teacher adds."""
    file = BytesIO()
    with new_workbook(file) as book:
        text = {"num_format": TEXT, "text_wrap": True, "valign": "top"}
        plain, to_fill = book.add_format(text), book.add_format(text | {"bg_color": "#FFF9E0"})
        sheet = book.add_worksheet("review")
        sheet.freeze_panes(1, 0)
        for x, (name, width) in enumerate(_WIDTHS.items()):
            style = to_fill if name in _TO_FILL else plain
            sheet.set_column(x, x, width, style, {"hidden": name == "stamp"})
        sheet.write_row(0, 0, _WIDTHS, book.add_format(text | {"bold": True, "bottom": 1}))
        for y, row in enumerate(_rows(cases), 1):
            for x, name in enumerate(_WIDTHS):
                if row[name]:
                    sheet.write_string(y, x, as_text(row[name]))
    return file.getvalue()


def read_edits(content: bytes, name: str, key: Key, history: History) -> Edits:
    """The decisions that `history` lacks. A bad row is a problem, and never stops the others."""
    chosen: dict[tuple[str, str], _Word] = {}
    try:
        tables = parse_tables(content, name, fractions=True)
        ours, *theirs = sorted(tables, key=lambda table: not header_row(table, "stamp"))
        rows = list(_read_rows(ours))
        faults = [f"{table.name}: move this worksheet to a file of its own" for table in theirs]
    except InputError as error:
        rows, faults = [], [str(error)]
    for place, row in rows:
        try:
            decisions = list(_decisions(row, key, history))
        except InputError as error:
            faults.append(f"{place}: {error}")
            continue
        size = len(_students(row["students"], key)) if decisions else 0
        for new in decisions:
            word = _Word((not new, size), place, new)
            best = chosen.setdefault((new.student, new.blank), word)
            if word.rank < best.rank:
                chosen[new.student, new.blank] = word
            elif word.rank == best.rank and new and _bare(new) != _bare(best.decision):
                whose = f"{new.student}'s {new.blank}"
                faults.append(f"{place}: {best.place} decides {whose} too; keep one")
    return Edits(
        tuple(word.decision for word in chosen.values() if _is_news(word.decision, history)),
        tuple(Problem(f"{fault} (the file is left as it is until then)") for fault in faults),
    )


def _rows(cases: Mapping[Case, Sequence[str]]) -> Iterator[dict[str, str]]:
    for case, students in cases.items():
        for start in range(0, len(students), STUDENTS_IN_ROW):
            row = {
                "state": case.state,
                "students": "; ".join(students[start : start + STUDENTS_IN_ROW]),
                "blank": case.blank,
                "typed": case.typed[:_MAX_SHOWN_LENGTH],
                "note": case.note,
                "meant": case.meant,
                "marks": case.marks,
                "out of": str(shown(case.out_of)),
                "comment": case.comment,
                "confirm": "",
            }
            yield row | {"stamp": f"s{_digest([case.typed])}-{_cells_digest(row)}"}


def _read_rows(table: Table) -> Iterator[tuple[str, dict[str, str]]]:
    top = header_row(table, "blank") or 1
    places = {}
    for heading in (*_STAMPED, "stamp"):
        if (index := column(table.row(top), heading)) is None:
            raise InputError(f"{table.name}: the column '{heading}' is gone; put it back")
        places[heading] = index
    for number, cells in table.below(top):
        yield table.place(number), {heading: cells[x].strip() for heading, x in places.items()}


def _decisions(row: Mapping[str, str], key: Key, history: History) -> Iterator[Decision]:
    stamp, words = row["stamp"], (row["meant"], row["marks"], row["comment"])
    seen, _, written = stamp[1:].partition("-")
    as_written = written == _cells_digest(row)
    if not (row["students"] or any(words)):
        return
    if row["confirm"].lower() not in ("", "yes", "y", "是"):
        raise InputError("type yes under `confirm`, or leave it empty")
    for student in _students(row["students"], key):
        standing = history.decisions.get(student, {})
        # A row that is as written still counts if that undoes an edit which was taken in.
        if as_written and not any(stamp == old.row for old in standing.values()):
            continue
        sheet = _sheet(student, key)
        received = history.received.get(student, ())
        work = counted(key, sheet, received)
        sheet = work.answered(sheet)
        id = _blank(row["blank"], key, sheet)
        if not work.last:
            raise InputError(f"{student} has handed in nothing; grade their answers first")
        typed = _answer_seen(seen, id, work, received)
        yield structs.replace(decision_on(key, student, id, typed, *words, on=sheet), row=stamp)


def _students(cell: str, key: Key) -> list[str]:
    """An id may itself hold a space or a comma, so the gentlest split that gives ids is used."""
    splits = ([id.strip() for id in re.split(at, cell) if id.strip()] for at in _BETWEEN_STUDENTS)
    for ids in ([cell], *splits):
        if ids and all(id in key.sheet for id in ids):
            break
    return ids or [""]


def _sheet(student: str, key: Key) -> Sheet:
    if student not in key.sheet:
        raise InputError(unknown("student", quoted(student), key.sheet))
    return key.sheet[student]


def _blank(name: str, key: Key, sheet: Sheet) -> str:
    blanks = list(key.blanks(sheet))
    for fold in (str, str.casefold):
        for blank in blanks:
            if fold(name) in (fold(blank.id), blank.label):
                return blank.id
    raise InputError(unknown("blank", quoted(name), [blank.id for blank in blanks]))


def _answer_seen(seen: str, id: str, work: Counted, received: Sequence[Received]) -> str:
    """The answer that the row showed, which a later one may have replaced. Else the present one."""
    present = work.answers.get(id, "")
    answers = [present, *(one.submission.answers.get(id, "") for one in received)]
    return next((typed for typed in answers if _digest([typed]) == seen), present)


def _is_news(new: Decision, history: History) -> bool:
    old = history.decisions.get(new.student, {}).get(new.blank)
    return _bare(new) != _bare(old) if old else bool(new)


def _bare(decision: Decision) -> Decision:
    return structs.replace(decision, row="")


def _cells_digest(row: Mapping[str, str]) -> str:
    return _digest(row[name] for name in _STAMPED)


def _digest(texts: Iterable[str]) -> str:
    """Blind to line endings and the like, which a spreadsheet may change when it saves."""
    return sha256("\0".join(" ".join(text.split()) for text in texts).encode()).hexdigest()[:10]
