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
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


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

    def set_aside(self) -> Path:
        """Move all that belongs to the present key into a folder of its own, the key last."""
        earlier = (self.root / f"issue-{number}" for number in count(1))
        target = next(path for path in earlier if not (path / "answer_keys").exists())
        target.mkdir(exist_ok=True)
        for part in (self.handouts, self.results, self.record, self.answer_keys):
            if part.exists():
                _move(part, target / part.name)
        return target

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
            yield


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
    """An empty folder, whose files move into `target` only once all of them are written.

    Call it with the folder locked: it clears away what an interrupted run left.
    """
    draft = target.with_name(f".{target.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        _move(draft, target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for part in list(source.iterdir()):
            _move(part, target / part.name)
    else:
        source.replace(target)


def file_stem(student: str) -> str:
    """A file name for one student, safe and distinct on every file system."""
    safe = re.sub(r"[^\w-]", "_", unicodedata.normalize("NFC", student)).lstrip("-")[:48]
    if safe == student and not _WINDOWS_DEVICE.fullmatch(student.lower()):
        return student
    return f"{safe}~{sha256(student.encode()).hexdigest()[:8]}"
