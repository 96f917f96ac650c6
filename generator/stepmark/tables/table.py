"""A table of text, just as it lies in its file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    name: str
    """The file's name, followed by the worksheet's where a workbook has several."""
    rows: list[list[str]]
    """Every row, titles and empty ones too, padded to one width. Row 1 is `rows[0]`."""
    separator: str | None = None
    """None for a workbook."""
    encoding: str | None = None
    """None for a workbook."""
    lengths: Sequence[int] = ()
    """In a text file, how many cells each row had before it was padded."""

    def row(self, number: int) -> list[str]:
        return self.rows[number - 1]

    def below(self, number: int) -> Iterator[tuple[int, list[str]]]:
        """Each row under row `number` that holds anything, with its own number."""
        for place, cells in enumerate(self.rows[number:], number + 1):
            if any(map(str.strip, cells)):
                yield place, cells

    def overflows(self, number: int, header: int) -> bool:
        """Whether a row runs on past its header, as one does after an unquoted separator."""
        beyond = self.row(number)[self.lengths[header - 1] :] if self.lengths else []
        return any(map(str.strip, beyond))

    def place(self, number: int) -> str:
        return f"{self.name} row {number}"
