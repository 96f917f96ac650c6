"""Replacing the results as a whole, so that the folder is never part old and part new."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_WRITTEN = ".written"
"""Lists what a run wrote. Anything else in the folder is the teacher's own, and is kept."""


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """An empty folder that takes `target`'s place once all its files are written.

    Call it with the assignment's folder locked: it finishes what an interrupted run left.
    """
    draft, old = (target.with_name(f".{target.name}.{state}") for state in ("draft", "old"))
    _retire(old, target)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        yield draft
        names = sorted(path.name for path in draft.iterdir())
        (draft / _WRITTEN).write_text("\n".join([*names, _WRITTEN]), encoding="utf-8")
        if target.exists():
            target.rename(old)
        draft.rename(target)
    finally:
        _retire(old, target)
        shutil.rmtree(draft, ignore_errors=True)


def _retire(old: Path, target: Path) -> None:
    if not old.exists():
        return
    if not target.exists():
        old.rename(target)
        return
    listing = old / _WRITTEN
    ours = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
    for path in list(old.iterdir()):
        if path.name not in ours and not (target / path.name).exists():
            path.rename(target / path.name)
    shutil.rmtree(old)
