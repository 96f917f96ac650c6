"""What the formats for editing share: a sheet and a solution for each student."""

from collections.abc import Iterator

from stepmark.course.key import Key
from stepmark.folder import file_stem
from stepmark.progress import Progress
from stepmark.writers.typesetting.environment import render
from stepmark.writers.typesetting.pdf import pdf
from stepmark.writers.views.sheet import SheetView, sheet_view
from stepmark.writers.views.solution import SolutionView, solution_view

NOTES = ("Hand out only what is in 'sheets'. Changing a number there does not change the key.",)


def documents(key: Key, progress: Progress) -> Iterator[tuple[str, str, SheetView | SolutionView]]:
    """Each document's path without an ending, its template's name, and what it says."""
    for sheet in progress(key.sheets, len(key.sheets), "Writing sheets"):
        # With the code in its name, a fresh sheet is never taken for the one that it replaced.
        stem = f"{file_stem(sheet.student)}-{file_stem(sheet.code)}"
        yield f"sheets/{stem}", "sheet", sheet_view(key, sheet)
        yield f"solutions/{stem}", "solution", solution_view(key, sheet)


def pictures(view: SheetView | SolutionView) -> Iterator[tuple[int, bytes]]:
    """Each picture with its legend, as a PDF of just that size, by its question's number."""
    for worked in view.questions if isinstance(view, SolutionView) else ():
        if worked.figure:
            source = render("picture.typ", plot=worked.figure, language=view.header.language)
            yield worked.question.number, pdf(source)
