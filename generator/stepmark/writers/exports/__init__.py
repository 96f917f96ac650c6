"""Files for other systems: a module a format, each with a function `write(key, progress)`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from stepmark.writers.zips import Files


@dataclass(frozen=True)
class Written:
    content: bytes | Files
    notes: Sequence[str] = ()
    """What the teacher must do or know next."""
