"""One run's round trip of the review file: read, taken in, and only then written again."""

from stepmark.course.key import Key
from stepmark.folder import Folder, write_whole
from stepmark.grading.marks.results import Results
from stepmark.grading.record.history import History
from stepmark.grading.record.store import Record
from stepmark.grading.review.cases import cases
from stepmark.grading.review.workbook import Edits, read_edits, review_bytes, review_path
from stepmark.grading.submission import Problem
from stepmark.tables.limits import read_bytes


class Review:
    """The record as it will be once the review file's edits are taken in."""

    def __init__(self, folder: Folder, key: Key) -> None:
        self.folder, self._path = folder, review_path(folder)
        history, self._seen = Record(folder).history(), self._content()
        self._edits = (
            read_edits(self._seen, self._path.name, key, history) if self._seen else Edits()
        )
        self.history: History = history.deciding(self._edits.decisions)

    @property
    def problems(self) -> list[Problem]:
        strays = (self._path.with_suffix(suffix) for suffix in (".csv", ".ods", ".xls"))
        remedy = f"is not read; save it as {self._path.name}, and delete this copy"
        unread = [Problem(f"{path.name}: {remedy}") for path in strays if path.exists()]
        return [*self._edits.problems, *unread]

    def take_in(self, results: Results) -> list[Problem]:
        """Record the edits, and then write the list afresh if that can lose nothing."""
        Record(self.folder).decide(self._edits.decisions)
        if self._edits.problems:
            return []
        content = review_bytes(cases(results))
        if self._content() != self._seen:
            return [Problem(f"{self._path.name}: was saved during this run; run grade again")]
        try:
            if content != self._seen:
                write_whole(self._path, content)
        except PermissionError:
            return [Problem(f"{self._path.name}: cannot be updated; close it, and run grade again")]
        return []

    def _content(self) -> bytes:
        return read_bytes(self._path) if self._path.exists() else b""
