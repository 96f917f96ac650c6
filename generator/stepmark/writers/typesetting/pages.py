"""A class's documents as files, each in HTML and PDF from one view."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from stepmark.cores import on_all_cores
from stepmark.progress import Progress
from stepmark.writers.typesetting.environment import render
from stepmark.writers.typesetting.presses import pdfs

T = TypeVar("T")


class Page(NamedTuple):
    template: str
    path: Path
    """Like the template's name, it has no ending."""
    context: Mapping[str, Any]


def write_pages(
    pages_of: Callable[[T], Iterable[Page]],
    students: Sequence[T],
    formats: Collection[str],
    templates: Path | None,
    progress: Progress,
    label: str,
) -> None:
    def rendered(student: T) -> list[tuple[Path, str]]:
        """Writes the web pages, and returns the PDFs' sources for the presses."""
        sources = []
        for template, path, context in pages_of(student):
            if "html" in formats:
                page = render(f"{template}.html", templates, **context)
                path.with_suffix(".html").write_bytes(page.encode())
            if "pdf" in formats:
                source = render(f"{template}.typ", templates, **context)
                sources.append((path.with_suffix(".pdf"), source))
        return sources

    if {"html", "pdf"}.isdisjoint(formats):
        return
    with closing(on_all_cores(rendered, students)) as sources:
        for path, document in pdfs(chain.from_iterable(progress(sources, len(students), label))):
            path.write_bytes(document)


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
