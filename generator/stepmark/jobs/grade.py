"""`grade`: answers in; marks and feedback out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from stepmark.course.key_file import read_key
from stepmark.folder import Folder
from stepmark.grading.intake import collect
from stepmark.grading.record import Record
from stepmark.grading.replacing import replacing
from stepmark.grading.results import Results, mark_class
from stepmark.grading.rules import read_rules, write_rules
from stepmark.progress import Progress, silently
from stepmark.writers.marks import write_marks


@dataclass(frozen=True)
class Graded:
    folder: Folder
    results: Results


def grade(
    directory: str | Path,
    answers: str | Path | Iterable[str | Path] = (),
    *,
    progress: Progress = silently,
) -> Graded:
    """Add `answers` (files, folders or zips) to the record, mark it all, and write the results."""
    folder = Folder(Path(directory))
    paths = [Path(answers)] if isinstance(answers, str | Path) else list(map(Path, answers))
    key, record = read_key(folder), Record(folder)
    with folder.locked():
        rules = read_rules(folder, key)
        submissions, problems = collect(key, paths)
        record.add(submissions, problems, [path.name for path in paths])
        write_rules(folder, key)
        results = mark_class(key, record.history(), rules, progress)
        results = replace(results, problems=(*problems, *results.problems))
        with replacing(folder.results) as draft:
            write_marks(results, [], draft)
    return Graded(folder, results)
