"""An assignment's folder: where things are kept, and how they are written without loss."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from secrets import token_hex

from stepmark.errors import InputError

_WAIT_SECONDS = 10
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]")
_WRITTEN = ".written"
"""Lists what a run wrote in a folder that is replaced whole. The rest is the teacher's own."""


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def handouts(self) -> Path:
        return self.root / "handouts"

    @property
    def answer_keys(self) -> Path:
        return self.root / "answer_keys"

    @property
    def key(self) -> Path:
        return self.answer_keys / "key.json"

    @property
    def results(self) -> Path:
        return self.root / "results"

    @property
    def record(self) -> Path:
        """What was handed in and decided. Unlike `results`, it cannot be made again."""
        return self.root / "record"

    @property
    def templates(self) -> Path:
        """The teacher's own layouts, which take the place of ours by name."""
        return self.root / "templates"

    def set_aside(self) -> Path:
        """Move all that belongs to the present key into a folder of its own, or none of it."""
        earlier = (self.root / f"issue-{number}" for number in count(1))
        self._leaving.mkdir()
        try:
            for part in (self.handouts, self.results, self.record, self.answer_keys):
                if part.exists():
                    _put(part, self._leaving / part.name, in_use=part)
            return self._leaving.rename(next(path for path in earlier if not path.exists()))
        finally:
            self._mend()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second command from changing the folder at the same time."""
        from filelock import FileLock, Timeout

        try:
            held = FileLock(self.root / ".lock").acquire(timeout=_WAIT_SECONDS)
        except Timeout:
            message = f"{self.root}: another stepmark command is at work here; wait for it to end"
            raise InputError(message) from None
        with held:
            self._mend()
            yield

    @property
    def _leaving(self) -> Path:
        return self.root / "issue-unfinished"

    def _mend(self) -> None:
        """Put back what a run had moved away when it was stopped."""
        if self._leaving.exists():
            for part in list(self._leaving.iterdir()):
                part.rename(self.root / part.name)
            self._leaving.rmdir()
        _retire(self.results)


def write_whole(path: Path, content: bytes | str) -> Path:
    """Replace the file at `path` in one step, so that no crash leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{token_hex(4)}")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        return draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """An empty folder, whose files join those in `target` only once all of them are written."""
    with _draft(target) as draft:
        yield draft
        _move(draft, target)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """An empty folder that takes `target`'s place, so that it is never part old and part new."""
    with _draft(target) as draft:
        yield draft
        names = sorted(path.name for path in draft.iterdir())
        (draft / _WRITTEN).write_text("\n".join(names), encoding="utf-8")
        try:
            if target.exists():
                _put(target, _beside(target, "old"), in_use=target)
            draft.rename(target)
        finally:
            _retire(target)


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """Needs the lock, since it clears away the draft of a run that was stopped."""
    draft = _beside(target, "draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _retire(target: Path) -> None:
    """Drop the folder that `target` replaced, but for the teacher's own files in it."""
    old = _beside(target, "old")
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
    # By way of a draft: half deleted, it might lose its listing and pass for the teacher's.
    with _draft(target) as waste:
        old.rename(waste / old.name)


def _beside(target: Path, state: str) -> Path:
    return target.with_name(f".{target.name}.{state}")


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for part in list(source.iterdir()):
            _move(part, target / part.name)
    else:
        _put(source, target, in_use=target)


def _put(source: Path, target: Path, in_use: Path) -> None:
    """Windows will not replace a file that is open, nor move the folder that holds one."""
    try:
        source.replace(target)
    except PermissionError as error:
        remedy = "close whatever has it, or a file in it, open; then run the command again"
        raise InputError(f"{in_use}: cannot be changed ({error.strerror}); {remedy}") from None


def file_stem(student: str) -> str:
    """A file name for one student, safe and distinct on every file system."""
    safe = re.sub(r"[^\w-]", "_", unicodedata.normalize("NFC", student)).lstrip("-")[:48]
    if safe == student and not _WINDOWS_DEVICE.fullmatch(student.lower()):
        return student
    return f"{safe}~{sha256(student.encode()).hexdigest()[:8]}"
