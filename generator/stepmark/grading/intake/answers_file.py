"""The small JSON file that the HTML sheet saves."""

from collections.abc import Iterator

import msgspec

from stepmark.errors import InputError
from stepmark.grading.intake.clerk import Clerk
from stepmark.grading.intake.identity import Claim, identify
from stepmark.grading.intake.times import local_time
from stepmark.grading.intake.upload import Found, Uploader
from stepmark.grading.messages import listed
from stepmark.grading.submission import OWN_CLOCK, Problem, Submission
from stepmark.tables.encoding import encoding_of
from stepmark.tables.limits import MB, check_size

VERSION = 1
MAX_ANSWERS_FILE_BYTES = 2 * MB


class AnswersFile(msgspec.Struct, frozen=True):
    stepmark: int
    assignment: str
    student: str
    code: str
    answers: dict[str, str | int | float | None]
    saved: str = ""


def is_answers_file(data: bytes, name: str) -> bool:
    return name.lower().endswith(".json") or (b'"stepmark"' in data[:200] and b"{" in data[:20])


def read_answers_file(clerk: Clerk, data: bytes, name: str, uploader: Uploader) -> Iterator[Found]:
    file = _decoded(data, name)
    if file.assignment != clerk.key.id:
        yield clerk.foreign(name, uploader.student)
        return
    claim = Claim([file.student], code=file.code)
    sheet, problems = identify(clerk.register, claim, name, uploader)
    yield from problems
    if sheet:
        typed = ((id, "" if text is None else str(text)) for id, text in file.answers.items())
        answers, problems = clerk.answers(sheet, typed, name)
        yield from problems
        if missing := list(clerk.missing(sheet, answers)):
            yield Problem(f"{name}: has no place for {listed(missing)}", sheet.student)
        time = local_time(file.saved) if file.saved[:4].isdigit() else None
        yield Submission(sheet.student, sheet.code, answers, name, time, OWN_CLOCK if time else "")


def _decoded(data: bytes, name: str) -> AnswersFile:
    check_size(name, len(data), MAX_ANSWERS_FILE_BYTES)
    text = data.decode(encoding_of(data) or "utf-8", errors="replace")
    try:
        file = msgspec.json.decode(text, type=AnswersFile)
    except (msgspec.DecodeError, RecursionError) as error:
        remedy = "ask for it to be saved again from the sheet"
        raise InputError(f"{name}: not an answers file, or damaged ({error}); {remedy}") from None
    if file.stepmark != VERSION:
        raise InputError(f"{name}: saved by another version of stepmark; upgrade to read it")
    return file
