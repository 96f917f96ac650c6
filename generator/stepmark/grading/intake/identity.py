"""Whose answers are these? Only a sure match counts; a near one is a suggestion."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from stepmark.course.key import Sheet
from stepmark.course.roster import tidy_id
from stepmark.grading.intake.names import plainly_differ
from stepmark.grading.intake.register import Register, plain_code
from stepmark.grading.intake.upload import Uploader
from stepmark.grading.messages import quoted
from stepmark.grading.submission import Problem

_Matches = dict[str, list[Sheet]]
"""The students to whom each id, account or code points."""


@dataclass(frozen=True, slots=True)
class Claim:
    """What a row or a file says of its author."""

    ids: Sequence[str] = ()
    """From a student column, which may hold an id, a sheet's code or an email address."""
    accounts: Sequence[str] = ()
    """Email addresses and logins, which the roster need not know."""
    code: str = ""
    name: str = ""

    def has_code_of(self, sheet: Sheet) -> bool:
        return plain_code(sheet.code) in map(plain_code, (self.code, *self.ids))


class _Unplaced(Exception):
    """Why some answers cannot be given to a student, and the student whom that concerns."""

    def __init__(self, why: str, student: str | None = None) -> None:
        self.why, self.student = why, student


def identify(
    register: Register, claim: Claim, place: str, uploader: Uploader
) -> tuple[Sheet | None, list[Problem]]:
    """The sheet that the answers at `place` belong to, and what the teacher should know."""
    notes: list[str] = []
    try:
        sheet = _sheet(register, claim, uploader, notes)
    except _Unplaced as unplaced:
        return None, [Problem(f"{place}: {unplaced.why}", unplaced.student)]
    return sheet, [Problem(f"{place}: {note}", sheet.student) for note in notes]


def _sheet(register: Register, claim: Claim, uploader: Uploader, notes: list[str]) -> Sheet:
    ids = [id for id in map(tidy_id, claim.ids) if id]
    accounts = [id for id in map(tidy_id, claim.accounts) if id not in ("", "anonymous")]
    code = tidy_id(claim.code)
    matches = {id: _by_anything(register, id, notes) for id in ids}
    matches |= {id: sheets for id in accounts if (sheets := register.with_id(id))}
    if code and code not in matches:
        # A version's code is shared by too many students to look through for each row.
        own = [s for sheets in matches.values() for s in sheets if s.code == code.upper()]
        matches[code] = own or register.with_code(code)
    known = {text: sheets for text, sheets in matches.items() if sheets}
    if not known and not ids:
        known = _by_mailbox(register, accounts, notes)
    if not known and not uploader.student:
        raise _Unplaced(_unknown(register, [*ids, *accounts, code], claim.name))

    sheet = _agreed(known, uploader)
    for text in matches:
        _check_code(register, text, sheet, is_code=text == code)
        if text not in known and sheet not in register.named(text):
            notes.append(f"no student or sheet {quoted(text)}; graded as {sheet.student}")
    if uploader and not uploader.sheets:
        _check_stranger(uploader, sheet)
    if len(known) == 1 and not (code or uploader):
        _check_name(register, claim.name, sheet)
    return sheet


def _by_anything(register: Register, text: str, notes: list[str]) -> list[Sheet]:
    if sheets := register.with_id(text) or register.with_code(text):
        return sheets
    sheets = register.with_number(text)
    if len(sheets) == 1:
        notes.append(f"{quoted(text)} was taken for {sheets[0].student}: only the zeros differ")
    return sheets


def _by_mailbox(register: Register, accounts: list[str], notes: list[str]) -> _Matches:
    """Many universities' addresses are the student's id or login, then @."""
    for address in accounts:
        if sheets := register.with_id(address.partition("@")[0]):
            notes.append(f"{quoted(address)} was taken for {_either(sheets)}")
            return {address: sheets}
    return {}


def _check_code(register: Register, text: str, sheet: Sheet, is_code: bool) -> None:
    code, own, holders = plain_code(text), plain_code(sheet.code), register.with_old_code(text)
    if code == own or not (is_code or holders) or text == sheet.student:
        return
    if sheet in holders:
        why = f"answers sheet {quoted(text)}, which was replaced by {sheet.code}"
        raise _Unplaced(f"{why}; ask {sheet.student} to answer the new one", sheet.student)
    if OSA.distance(code, own) > 1:
        raise _Unplaced(
            f"{sheet.student} has sheet {sheet.code}, not {quoted(text)}; "
            "correct the code, unless these answers are from another assignment",
            sheet.student,
        )


def _check_name(register: Register, name: str, sheet: Sheet) -> None:
    """A slip in an id can land on a classmate's. The name beside it gives that away."""
    others = register.named(name) if sheet.name not in ("", name) else []
    if others and sheet not in others:
        why = f"the id is {sheet.student}, but the name is that of {_either(others)}"
        raise _Unplaced(f"{why}; correct one of them", sheet.student)


def _unknown(register: Register, texts: list[str], name: str) -> str:
    text = next(filter(None, texts), "")
    namesakes = register.named(name) or register.named(text)
    nearest = _either(namesakes) if namesakes else register.nearest(text)
    what = f"no student {quoted(text)}" if text else "answers with no student id"
    if nearest:
        return f"{what}; did you mean {nearest}?"
    return f"{what}; give an id from the roster, or the sheet's code"


def _agreed(known: _Matches, uploader: Uploader) -> Sheet:
    """The one student to whom everything points."""
    groups = sorted(known.values(), key=len) or [list(uploader.sheets)]
    sheets = [sheet for sheet in groups[0] if all(sheet in group for group in groups[1:])]
    if not sheets:
        owners = ", but ".join(f"{quoted(text)} is {_either(its)}" for text, its in known.items())
        raise _Unplaced(f"names two students: {owners}; correct one of them")
    if uploader.sheets:
        claimed, sheets = sheets, [sheet for sheet in uploader.sheets if sheet in sheets]
        if not sheets:
            raise _Unplaced(_not_theirs(_either(uploader.sheets), claimed), uploader.student)
    if len(sheets) > 1:
        text = quoted(next(iter(known)))
        raise _Unplaced(f"{text} could be {_either(sheets)}; give the student's full id")
    return sheets[0]


def _check_stranger(uploader: Uploader, sheet: Sheet) -> None:
    """The roster does not know the uploader. Trust the file, unless it is plainly not theirs."""
    # A Canvas ID is for good, but Moodle numbers its participants anew for each assignment.
    has_other_id = uploader.account.startswith("canvas") and "canvas" in sheet.aliases
    if (has_other_id and uploader.name) or plainly_differ(uploader.name, sheet.name):
        raise _Unplaced(_not_theirs(quoted(uploader.name), [sheet]))


def _not_theirs(uploader: str, claimed: Sequence[Sheet]) -> str:
    return (
        f"handed in by {uploader}, but it holds the answers of {_either(claimed)}; "
        "if that is right, grade the file by itself under a plain name"
    )


def _either(sheets: Sequence[Sheet]) -> str:
    names = [sheet.student for sheet in sheets[:3]]
    return " or ".join([*names, f"{len(sheets) - 3} more"] if len(sheets) > 3 else names)
