"""One student's table: who they are at the top, then a row for each blank."""

from collections import defaultdict
from collections.abc import Iterator

from stepmark.grading.intake.clerk import Clerk
from stepmark.grading.intake.headings import Role, role
from stepmark.grading.intake.identity import Claim, identify
from stepmark.grading.intake.upload import Found, Uploader
from stepmark.grading.messages import listed, quoted
from stepmark.grading.submission import Problem, Submission
from stepmark.tables import Table, column, unguarded
from stepmark.tables.headers import top_rows

_BLANK_HEADERS = ("Blank", "Label", "Part", "Question", "题号", "小题")
_ANSWER_HEADERS = ("Answer", "Your answer", "答案", "你的答案")


def read_own_table(clerk: Clerk, table: Table, uploader: Uploader) -> list[Found] | None:
    for number, cells in top_rows(table):
        names, texts = column(cells, *_BLANK_HEADERS), column(cells, *_ANSWER_HEADERS)
        if names is not None and texts is not None:
            claim = _claim(table.rows[: number - 1])
            if claim == Claim() and not uploader:
                return None
            return list(_read(clerk, table, number, (names, texts), claim, uploader))
    return None


def _claim(rows: list[list[str]]) -> Claim:
    said: dict[Role | None, list[str]] = defaultdict(list)
    for cells in rows:
        if len(filled := [cell for cell in cells if cell.strip()]) > 1:
            said[role(filled[0])].append(filled[1])
    code, name = (next(iter(said[kind]), "") for kind in ("code", "name"))
    return Claim((*said["student"], *said["id"]), tuple(said["account"]), code, name)


def _read(
    clerk: Clerk,
    table: Table,
    header: int,
    columns: tuple[int, int],
    claim: Claim,
    uploader: Uploader,
) -> Iterator[Found]:
    sheet, problems = identify(clerk.register, claim, table.name, uploader)
    yield from problems
    if sheet is None:
        return
    rows = [(cells[columns[0]], unguarded(cells[columns[1]])) for _, cells in table.below(header)]
    names = clerk.blanks.named_by([heading for heading, _ in rows])
    typed = [
        (names.get(i) or f"'{quoted(heading)}'", text) for i, (heading, text) in enumerate(rows)
    ]
    answers, problems = clerk.answers(sheet, typed, table.name)
    yield from problems
    if not any(map(str.strip, answers.values())):
        yield Problem(f"{table.name}: holds no answers; was it saved?", sheet.student)
        return
    if missing := list(clerk.missing(sheet, answers)):
        yield Problem(f"{table.name}: no row for {listed(missing)}", sheet.student)
    yield Submission(sheet.student, sheet.code, answers, table.name)
