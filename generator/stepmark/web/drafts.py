"""What students have typed so far. A file each, so that a class's saves never queue."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from threading import RLock
from typing import Literal

from msgspec import DecodeError, Struct, json

from stepmark.course.key import Sheet
from stepmark.errors import InputError
from stepmark.folder import Folder, write_whole


class _Draft(Struct):
    version: Literal[1]
    answers: dict[str, str]


class Drafts:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._turns: defaultdict[str, RLock] = defaultdict(RLock)

    def exists(self, sheet: Sheet) -> bool:
        return self._path(sheet).exists()

    def read(self, sheet: Sheet) -> dict[str, str]:
        path = self._path(sheet)
        try:
            with self._turns[sheet.code]:
                return json.decode(path.read_bytes(), type=_Draft).answers if path.exists() else {}
        except (DecodeError, UnicodeDecodeError) as error:
            remedy = "upgrade stepmark, or delete it to start that draft again"
            raise InputError(f"{path} cannot be read: {error}; {remedy}") from None

    def save(self, sheet: Sheet, answers: Mapping[str, str]) -> None:
        """Other blanks stay, so that a second tab overwrites only what is typed in it."""
        with self._turns[sheet.code]:
            draft = self.read(sheet)
            if any(typed != draft.get(id, "") for id, typed in answers.items()):
                write_whole(self._path(sheet), json.encode(_Draft(1, {**draft, **answers})))

    def _path(self, sheet: Sheet) -> Path:
        return self._folder.record / "drafts" / f"{sheet.code}.json"
