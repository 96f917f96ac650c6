"""Whose answers are these? Only a sure match counts; a near one is a suggestion."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from rapidfuzz import process
from rapidfuzz.distance import OSA

from stepmark.course.key import Key, Sheet
from stepmark.course.roster import MAX_ID_LENGTH, tidy_id
from stepmark.grading.intake.names import plainly_differ, spellings
from stepmark.grading.intake.upload import Uploader
from stepmark.grading.messages import quoted
from stepmark.grading.submission import Problem

_Index = dict[str, list[Sheet]]

MAX_SUGGESTIONS = 1_000
"""More unknown ids than this are another class, not slips."""

_LOOK_ALIKES = str.maketrans("oil", "011")
_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:\.0+)?")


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
        return _plain_code(sheet.code) in map(_plain_code, (self.code, *self.ids))


class _Unplaced(Exception):
    """Why some answers cannot be given to a student, and the student whom that concerns."""

    def __init__(self, why: str, student: str | None = None) -> None:
        self.why, self.student = why, student


class Register:
    def __init__(self, key: Key) -> None:
        self.key = key
        self._searches = count(1)

    def identify(
        self, claim: Claim, place: str, uploader: Uploader
    ) -> tuple[Sheet | None, list[Problem]]:
        """The sheet that the answers at `place` belong to, and what the teacher should know."""
        notes: list[str] = []
        try:
            sheet = self._sheet(claim, uploader, notes)
        except _Unplaced as unplaced:
            return None, [Problem(f"{place}: {unplaced.why}", unplaced.student)]
        return sheet, [Problem(f"{place}: {note}", sheet.student) for note in notes]

    def named(self, name: str) -> list[Sheet]:
        """The students with this name, whichever part of it comes first."""
        found = (sheet for text in spellings(name) for sheet in self._by_name.get(text, ()))
        return list({sheet.student: sheet for sheet in found}.values())

    def with_id(self, text: str) -> list[Sheet]:
        """The students with this id, login or email address."""
        if sheet := self.key.sheet.get(text):
            return [sheet]
        return self._by_id.get(text.casefold()) or self._by_account.get(text.casefold(), [])

    def with_number(self, text: str) -> list[Sheet]:
        """The students whose id is this number, but for leading zeros."""
        return self._by_number.get(_without_zeros(text), [])

    def with_alias(self, system: str, alias: str) -> list[Sheet]:
        return self._by_alias.get(f"{system} {alias}", [])

    def _sheet(self, claim: Claim, uploader: Uploader, notes: list[str]) -> Sheet:
        ids = [id for id in map(tidy_id, claim.ids) if id]
        accounts = [id for id in map(tidy_id, claim.accounts) if id not in ("", "anonymous")]
        code = tidy_id(claim.code)
        matches = {id: self._by_anything(id, notes) for id in ids}
        matches |= {id: sheets for id in accounts if (sheets := self.with_id(id))}
        if code and code not in matches:
            # A version's code is shared by too many students to look through for each row.
            own = [s for sheets in matches.values() for s in sheets if s.code == code.upper()]
            matches[code] = own or self._with_code(code)
        known = {text: sheets for text, sheets in matches.items() if sheets}
        if not known and not ids:
            known = self._by_mailbox(accounts, notes)
        if not known and not uploader.student:
            raise _Unplaced(self._unknown([*ids, *accounts, code], claim.name))

        sheet = _agreed(known, uploader)
        for text in matches:
            self._check_code(text, sheet, is_code=text == code)
            if text not in known and sheet not in self.named(text):
                notes.append(f"no student or sheet {quoted(text)}; graded as {sheet.student}")
        if uploader and not uploader.sheets:
            _check_stranger(uploader, sheet)
        if len(known) == 1 and not (code or uploader):
            self._check_name(claim.name, sheet)
        return sheet

    def _with_code(self, text: str) -> list[Sheet]:
        code = _plain_code(text)
        return self._by_code.get(code) or self._by_old_code.get(code, [])

    def _by_anything(self, text: str, notes: list[str]) -> list[Sheet]:
        if sheets := self.with_id(text) or self._with_code(text):
            return sheets
        sheets = self.with_number(text)
        if len(sheets) == 1:
            notes.append(f"{quoted(text)} was taken for {sheets[0].student}: only the zeros differ")
        return sheets

    def _by_mailbox(self, accounts: list[str], notes: list[str]) -> _Index:
        """Many universities' addresses are the student's id or login, then @."""
        for address in accounts:
            if sheets := self.with_id(address.partition("@")[0]):
                notes.append(f"{quoted(address)} was taken for {_either(sheets)}")
                return {address: sheets}
        return {}

    def _check_code(self, text: str, sheet: Sheet, is_code: bool) -> None:
        code, own = _plain_code(text), _plain_code(sheet.code)
        if code == own or not (is_code or code in self._by_old_code) or text == sheet.student:
            return
        if sheet in self._by_old_code.get(code, ()):
            why = f"answers sheet {quoted(text)}, which was replaced by {sheet.code}"
            raise _Unplaced(f"{why}; ask {sheet.student} to answer the new one", sheet.student)
        if OSA.distance(code, own) > 1:
            raise _Unplaced(
                f"{sheet.student} has sheet {sheet.code}, not {quoted(text)}; "
                "correct the code, unless these answers are from another assignment",
                sheet.student,
            )

    def _check_name(self, name: str, sheet: Sheet) -> None:
        """A slip in an id can land on a classmate's. The name beside it gives that away."""
        others = self.named(name) if sheet.name not in ("", name) else []
        if others and sheet not in others:
            why = f"the id is {sheet.student}, but the name is that of {_either(others)}"
            raise _Unplaced(f"{why}; correct one of them", sheet.student)

    def _unknown(self, texts: list[str], name: str) -> str:
        text = next(filter(None, texts), "")
        namesakes = self.named(name) or self.named(text)
        nearest = _either(namesakes) if namesakes else self._nearest(text)
        what = f"no student {quoted(text)}" if text else "answers with no student id"
        if nearest:
            return f"{what}; did you mean {nearest}?"
        return f"{what}; give an id from the roster, or the sheet's code"

    def _nearest(self, text: str) -> str:
        if not 0 < len(text) <= MAX_ID_LENGTH or next(self._searches) > MAX_SUGGESTIONS:
            return ""
        spelling = text.casefold().translate(_LOOK_ALIKES)
        plain, as_issued = self._candidates
        slips = (len(text) + 1) // 2
        best = process.extractOne(spelling, plain, scorer=OSA.distance, score_cutoff=slips)
        return as_issued[best[2]] if best else ""

    @cached_property
    def _candidates(self) -> tuple[list[str], list[str]]:
        sheets = self.key.sheets
        texts = [s.student for s in sheets] + [s.code for s in sheets] + list(self._by_account)
        return [text.casefold().translate(_LOOK_ALIKES) for text in texts], texts

    def _index(self, texts: Callable[[Sheet], Iterable[str]]) -> _Index:
        index = defaultdict(list)
        for sheet in self.key.sheets:
            for text in set(texts(sheet)) - {""}:
                index[text].append(sheet)
        return dict(index)

    @cached_property
    def _by_id(self) -> _Index:
        return self._index(lambda sheet: [tidy_id(sheet.student).casefold()])

    @cached_property
    def _by_number(self) -> _Index:
        return self._index(lambda sheet: [_without_zeros(sheet.student)])

    @cached_property
    def _by_code(self) -> _Index:
        return self._index(lambda sheet: [_plain_code(sheet.code)])

    @cached_property
    def _by_old_code(self) -> _Index:
        index = defaultdict(list)
        for old in self.key.replaced:
            index[_plain_code(old.code)].append(self.key.sheet.get(old.student, old))
        return dict(index)

    @cached_property
    def _by_account(self) -> _Index:
        return self._index(lambda s: [s.email.casefold(), s.aliases.get("login", "").casefold()])

    @cached_property
    def _by_alias(self) -> _Index:
        return self._index(lambda sheet: map(" ".join, sheet.aliases.items()))

    @cached_property
    def _by_name(self) -> _Index:
        return self._index(lambda sheet: spellings(sheet.name))


def _agreed(known: _Index, uploader: Uploader) -> Sheet:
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


def _plain_code(text: str) -> str:
    return text.upper().replace(" ", "").replace("-", "")


def _without_zeros(text: str) -> str:
    number = _WHOLE_NUMBER.fullmatch(text) if len(text) <= MAX_ID_LENGTH else None
    return number[1] if number else ""
