"""Which reader a file goes to. A new kind of table adds one function to `TABLE_SOURCES`."""

from collections.abc import Callable

from stepmark.errors import InputError
from stepmark.grading.intake.answers_file import is_answers_file, read_answers_file
from stepmark.grading.intake.class_table import has_student_column, read_class_table
from stepmark.grading.intake.clerk import Clerk
from stepmark.grading.intake.moodle_quiz import read_moodle_quiz
from stepmark.grading.intake.own_table import read_own_table
from stepmark.grading.intake.stamp import stamp, stamp_on
from stepmark.grading.intake.upload import Found, Uploader
from stepmark.grading.submission import Problem
from stepmark.tables import Table, parse_tables

TableSource = Callable[[Clerk, Table, Uploader], list[Found] | None]
"""Reads a table of its own kind, and gives None for any other."""

TABLE_SOURCES: tuple[TableSource, ...] = (read_moodle_quiz, read_own_table, read_class_table)


def read_file(clerk: Clerk, data: bytes, name: str, uploader: Uploader) -> list[Found]:
    """All that one file holds. A file that cannot be used at all is an InputError."""
    if is_answers_file(data, name):
        return list(read_answers_file(clerk, data, name, uploader))
    tables = parse_tables(data, name, fractions=True)
    results = [_read_table(clerk, table, uploader) for table in tables]
    if all(result is None for result in results):
        raise InputError(_why_unusable(clerk, tables[0], uploader))
    found: list[Found] = []
    for table, result in zip(tables, results, strict=True):
        found += result or [Problem(_why_unusable(clerk, table, uploader))]
    return found


def _read_table(clerk: Clerk, table: Table, uploader: Uploader) -> list[Found] | None:
    if stamp_on(table) not in (None, stamp(clerk.key)):
        return [clerk.foreign(table.name, uploader.student)]
    results = (source(clerk, table, uploader) for source in TABLE_SOURCES)
    return next((result for result in results if result is not None), None)


def _why_unusable(clerk: Clerk, table: Table, uploader: Uploader) -> str:
    if not (uploader or has_student_column(clerk, table)):
        return f"{table.name}: no student column; head the one with ids or sheet codes 'student'"
    key = clerk.key
    first = next(key.blanks(key.sheets[0]))
    return (
        f"{table.name}: no column is a blank of this assignment; "
        f"head each with its id or its label, such as {first.id} or {first.label}"
    )
