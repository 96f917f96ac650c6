"""PDFs, set by Typst in the fonts that ship with stepmark, so that they look alike anywhere."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from stepmark.errors import AuthorError

if TYPE_CHECKING:
    from typst import Fonts

MAX_THREADS = 8

# Typst reuses the layout of whatever it has met before at the same place in the source. All that
# is evaluated has one place, so what a class's sheets have in common is laid out only once.
_MAIN = b'#eval(read("document.typ"), mode: "markup")'

Tag = TypeVar("Tag")


def pdf(source: str) -> bytes:
    """The PDF of a Typst document."""
    import typst

    compiled = partial(typst.compile, font_paths=_fonts(), pdf_tags=False)
    files: Any = {"main.typ": _MAIN, "document.typ": source.encode()}
    try:
        try:
            document = compiled(files)
        except typst.TypstError:
            # Only source that is compiled directly has its fault shown on its own line.
            document = compiled(source.encode())
    except typst.TypstError as error:
        raise AuthorError(f"cannot set the page: {error.diagnostic}") from None
    assert isinstance(document, bytes)
    return document


def pdfs(sources: Iterable[tuple[Tag, str]]) -> Iterator[tuple[Tag, bytes]]:
    """The PDF of each source, in order and with its tag. Only a few are in memory at a time."""
    # Typst releases the interpreter's lock, so threads use every core.
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    waiting: deque[tuple[Tag, Future[bytes]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for tag, source in sources:
            waiting.append((tag, pool.submit(pdf, source)))
            if len(waiting) > 4 * threads:
                oldest, document = waiting.popleft()
                yield oldest, document.result()
        yield from ((tag, document.result()) for tag, document in waiting)


def joined(documents: Iterable[bytes], fresh_leaves: bool = False) -> bytes:
    """One PDF of many. With `fresh_leaves`, none starts on the back of another's last page."""
    from pypdfium2 import PdfDocument

    with PdfDocument.new() as whole:
        for document in documents:
            if fresh_leaves and len(whole) % 2:
                whole.new_page(*whole.get_page_size(len(whole) - 1)).close()
            with PdfDocument(document) as part:
                whole.import_pages(part)
        whole.save(content := BytesIO())
    return content.getvalue()


@cache
def _fonts() -> "Fonts":
    from noto_cjk_sans_otc import FONT_PATH
    from typst import Fonts

    return Fonts(include_system_fonts=False, font_paths=[Path(FONT_PATH).parent])
