"""A table with a row for each hand-in and a column for each blank: typed in, or from a form."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from stepmark.grading.intake.clerk import Clerk
from stepmark.grading.intake.headings import Role, looks_like_a_blank, role
from stepmark.grading.intake.identity import Claim, identify
from stepmark.grading.intake.stamp import stamp_on
from stepmark.grading.intake.times import readings
from stepmark.grading.intake.upload import Found, Uploader
from stepmark.grading.messages import listed, quoted
from stepmark.grading.submission import OWN_CLOCK, Problem, Submission
from stepmark.tables import Table, unguarded
from stepmark.tables.headers import top_rows

_Rows = list[tuple[int, list[str]]]

_WJX_EMPTY = {"(空)", "(跳过)", "（空）", "（跳过）"}
_WJX_COMMA = "┋"
_TWO_READINGS = "the day and the month could be the other way round"


@dataclass(frozen=True)
class _Header:
    number: int
    cells: list[str]
    roles: dict[Role, list[int]]
    blanks: dict[int, str]

    @cached_property
    def who(self) -> list[int]:
        """The columns that can identify a student."""
        return [*self.roles["student"], *self.roles["code"], *self.roles["account"]]

    def claim(self, cells: list[str]) -> Claim:
        ids, accounts, codes, names = (
            [text for index in self.roles[kind] if (text := _typed(cells[index]))]
            for kind in ("student", "account", "code", "name")
        )
        return Claim(ids, accounts, codes[0] if codes else "", names[-1] if names else "")


def read_class_table(clerk: Clerk, table: Table, uploader: Uploader) -> list[Found] | None:
    header = _first_header(clerk, table, bool(uploader))
    if header is None:
        return None
    # Files that were joined end to end bring their own headers, perhaps in another order.
    sections: list[tuple[_Header, _Rows]] = [(header, [])]
    marker = header.cells[(header.who or list(header.blanks))[0]]
    for number, cells in table.below(header.number):
        if marker in cells and (again := _header(clerk, table, number)).blanks:
            sections.append((again, []))
        else:
            sections[-1][1].append((number, cells))
    found = [item for part in sections for item in _read(clerk, table, *part, uploader)]
    return found or [Problem(f"{table.name}: holds no answers", uploader.student)]


def has_student_column(clerk: Clerk, table: Table) -> bool:
    return any(_header(clerk, table, number).who for number, _ in top_rows(table))


def _first_header(clerk: Clerk, table: Table, student_is_known: bool) -> _Header | None:
    headers = (_header(clerk, table, number) for number, _ in top_rows(table))
    usable = [header for header in headers if header.blanks and (header.who or student_is_known)]
    return max(usable, key=lambda header: (bool(header.who), len(header.blanks)), default=None)


def _header(clerk: Clerk, table: Table, number: int) -> _Header:
    cells = table.row(number)
    blanks = clerk.blanks.named_by(cells)
    roles: dict[Role, list[int]] = defaultdict(list)
    for index, cell in enumerate(cells):
        if index not in blanks and (kind := role(cell)):
            roles[kind].append(index)
    if not roles["student"]:
        roles["student"] = [i for i in roles["id"] if not _counts_responses(table, number, i)]
    return _Header(number, cells, roles, blanks)


def _counts_responses(table: Table, header: int, index: int) -> bool:
    """Microsoft Forms has its own ID, then two times, whatever the language of its headers."""
    after = slice(index + 1, index + 3)
    headings = table.row(header)[after]
    if any(role(heading) == "start" or "completion" in heading.lower() for heading in headings):
        return True
    _, first = next(table.below(header), (0, []))
    return sum(":" in cell and bool(readings([cell])[0][0]) for cell in first[after]) == 2


def _read(
    clerk: Clerk, table: Table, header: _Header, rows: _Rows, uploader: Uploader
) -> Iterator[Found]:
    times, doubt, problems = _times(table, header, rows)
    yield from problems
    if uploader:
        doubt = OWN_CLOCK
    is_stamped = bool(stamp_on(table))
    missing: dict[str, None] = {}
    for (number, cells), time in zip(rows, times, strict=True):
        place = table.place(number)
        typed = [(name, _typed(cells[index])) for index, name in header.blanks.items()]
        # A list of names that was there before the answers has rows for those who sent nothing.
        is_prefilled = is_stamped or (header.roles["name"] and time is None)
        if is_prefilled and not any(text.strip() for _, text in typed):
            continue
        claim = header.claim(cells)
        sheet, problems = identify(clerk.register, claim, place, uploader)
        yield from problems
        if sheet is None:
            continue
        if table.overflows(number, header.number):
            remedy = f"put quotes round any answer that holds '{table.separator}'"
            yield Problem(f"{place}: has more cells than the header; {remedy}", sheet.student)
            continue
        answers, problems = clerk.answers(sheet, typed, place)
        yield from problems
        missing.update(dict.fromkeys(clerk.missing(sheet, answers)))
        plain = not (is_stamped or claim.has_code_of(sheet))
        yield Submission(
            sheet.student, sheet.code, answers, place, time, doubt if time else "", plain=plain
        )
    yield from _column_problems(table, header, list(missing), uploader)


def _typed(cell: str) -> str:
    return "" if cell in _WJX_EMPTY else unguarded(cell).replace(_WJX_COMMA, ", ")


def _times(
    table: Table, header: _Header, rows: _Rows
) -> tuple[list[datetime | None], str, list[Problem]]:
    """Each row's time, any doubt about them all, and what could not be read."""
    if not header.roles["time"]:
        return [None] * len(rows), "", []
    texts = [cells[header.roles["time"][0]].strip() for _, cells in rows]
    times, *others = readings(texts)
    problems = []
    if unread := [i for i, text in enumerate(texts) if text and times[i] is None]:
        place, text = table.place(rows[unread[0]][0]), quoted(texts[unread[0]])
        more = f" (and {len(unread) - 1} more)" if unread[1:] else ""
        message = f"{place}: cannot read the time '{text}'{more}; write it as 2026-03-02 18:30"
        problems.append(Problem(message))
    if others and _order(times) != _order(others[0]):
        text, time = next((a, b) for a, b, c in zip(texts, times, others[0], strict=True) if b != c)
        message = f"{table.name}: '{text}' was read as {time}, but {_TWO_READINGS}"
        problems.append(Problem(f"{message}; download the table as xlsx to be sure"))
    return times, _TWO_READINGS if others else "", problems


def _order(times: list[datetime | None]) -> list[int]:
    return sorted(range(len(times)), key=lambda index: times[index] or datetime.min)


def _column_problems(
    table: Table, header: _Header, missing: list[str], uploader: Uploader
) -> Iterator[Problem]:
    student = uploader.student
    unused = [
        cell
        for index, cell in enumerate(header.cells)
        if cell.strip() and index not in header.blanks and not role(cell)
    ]
    if missing:
        message = f"{table.name}: no column for {listed(missing)}; head one with its id or label"
        not_read = f" (not read: {listed([quoted(cell, 30) for cell in unused])})" if unused else ""
        yield Problem(message + not_read, student)
    elif strays := [quoted(cell) for cell in unused if looks_like_a_blank(cell)]:
        message = f"{table.name}: no sheet has {listed(strays)}; is it from another assignment?"
        yield Problem(message, student)
