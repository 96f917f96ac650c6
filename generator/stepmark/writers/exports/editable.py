"""What the formats for editing share: a sheet and a solution for each student."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from stepmark.cores import on_all_cores
from stepmark.course.key import Key, Sheet
from stepmark.folder import file_stem
from stepmark.progress import Progress
from stepmark.writers.typesetting.environment import render
from stepmark.writers.typesetting.pages import batches
from stepmark.writers.typesetting.presses import pdfs
from stepmark.writers.views.sheet import SheetView, sheet_view
from stepmark.writers.views.solution import SolutionView, figure_of, solution_view
from stepmark.writers.views.wording import Wording
from stepmark.writers.zips import Files

NOTES = ("Hand out only what is in 'sheets'. Changing a number there does not change the key.",)

_SHEETS_IN_BATCH = 400

Pictures = Mapping[int, bytes]
"""Each picture with its legend, as a PDF of just that size, by its question's number."""


class Documents(NamedTuple):
    """What one student's files are made from."""

    stem: str
    sheet: SheetView
    solution: SolutionView
    pictures: Pictures


def class_files(key: Key, write: Callable[[Documents], Files], progress: Progress) -> Files:
    """The files that `write` makes for each student."""

    def written_batch(sheets: Sequence[Sheet]) -> Iterator[Files]:
        # A worker may not set a PDF, so the pictures are set first, and wait in memory.
        pictures = _pictures(key, sheets)

        def written(sheet: Sheet) -> Files:
            # With the code in its name, a fresh sheet is never taken for the one that it replaced.
            stem = f"{file_stem(sheet.student)}-{file_stem(sheet.code)}"
            printed = sheet_view(key, sheet)
            views = printed, solution_view(key, sheet, printed)
            return list(write(Documents(stem, *views, pictures[sheet.student])))

        return on_all_cores(written, sheets)

    students = chain.from_iterable(map(written_batch, batches(key.sheets, _SHEETS_IN_BATCH)))
    for files in progress(students, len(key.sheets), "Writing sheets"):
        yield from files


def _pictures(key: Key, sheets: Sequence[Sheet]) -> Mapping[str, Pictures]:
    sources = (
        ((sheet.student, number), source)
        for sheet in sheets
        for number, source in _picture_sources(key, sheet)
    )
    pictures: dict[str, dict[int, bytes]] = {sheet.student: {} for sheet in sheets}
    for (student, number), picture in pdfs(sources):
        pictures[student][number] = picture
    return pictures


def _picture_sources(key: Key, sheet: Sheet) -> Iterator[tuple[int, str]]:
    language = key.language_of(sheet)
    for number, variant in enumerate(sheet.questions, 1):
        question = key.question[variant.id]
        if question.figure:
            plot = figure_of(Wording(question, question.values(variant), language))
            yield number, render("picture.typ", plot=plot, language=language)
