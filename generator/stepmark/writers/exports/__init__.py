"""Files for other systems: a module a format, each with a function `write(key, progress)`."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepmark.writers.zips import Files


@dataclass(frozen=True)
class Written:
    content: bytes | Files
    notes: Sequence[str] = ()
    """What the teacher must do or know next."""
