"""`guide`: a study guide to the whole syllabus."""

from pathlib import Path

from stepmark.errors import InputError, unknown
from stepmark.folder import write_whole
from stepmark.phrases import Language, known_language
from stepmark.writers.guide.contents import FORMATS, study_guide

PAPERS = ("a4", "letter")


def guide(
    out: str | Path, *, language: Language = "en", seed: str | int = 1, paper: str = "a4"
) -> Path:
    """Write the study guide to `out`, whose ending picks the format: .pdf or .html.

    Each `seed` has its own numbers in the examples, the pictures and the question to try. They
    are the same in each language.
    """
    path = Path(out)
    write = FORMATS.get(path.suffix.lower())
    if write is None:
        raise InputError(f"{path}: a guide's name must end in {' or '.join(FORMATS)}")
    if paper not in PAPERS:
        raise InputError(unknown("paper", paper, PAPERS))
    return write_whole(path, write(study_guide(known_language(language), str(seed)), paper))
