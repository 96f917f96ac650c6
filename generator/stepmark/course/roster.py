"""Who is in the class, from a plain list, an LMS's export or a registry's."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stepmark.errors import InputError, unknown
from stepmark.phrases import LANGUAGES, Language
from stepmark.tables import Table, column, folded, read_tables, unguarded
from stepmark.tables.headers import top_rows

MAX_ID_LENGTH = 100

# Within each list, the surer header comes first.
ID_HEADERS = (
    *("SIS User ID", "Student ID", "ID number", "Student number", "Student no", "SID"),
    *("Student ID number", "Matriculation number", "Registration number", "Candidate number"),
    *("Roll number", "Roll no"),
    *("学号", "学号/工号", "学工号", "学生学号", "学籍号", "考号", "准考证号", "學號"),
)
LOGIN_HEADERS = ("SIS Login ID", "Username", "Login", "Login ID", "NetID", "用户名")
EMAIL_HEADERS = (
    *("Email", "Email address", "Student email"),
    *("邮箱", "电子邮箱", "电子邮件", "电子邮件地址", "Email地址"),
)
NAME_HEADERS = ("Name", "Full name", "Student name", "姓名", "学生姓名", "學生姓名", "全名")
IDENTIFIER_HEADERS = ("Identifier", "标识符", "识别码")
FIRST_NAME_HEADERS = ("First name", "Given name", "名", "名字")
LAST_NAME_HEADERS = ("Last name", "Surname", "Family name", "姓", "姓氏")
CANVAS_EXTRAS = {"pointspossible", "studenttest", "teststudent", "测试学生", "学生测试"}
"""The folded names of a gradebook's rows that are no student's."""

_HEADERS = {
    "id": ID_HEADERS,
    "plain id": ("ID", "User ID"),
    "student": ("Student", "学生"),
    "login": LOGIN_HEADERS,
    "email": EMAIL_HEADERS,
    "moodle": IDENTIFIER_HEADERS,
    "name": NAME_HEADERS,
    "first name": FIRST_NAME_HEADERS,
    "last name": LAST_NAME_HEADERS,
    "language": ("Language", "Lang", "语言"),
}
_ID_SOURCES = ("id", "plain id", "student", "login", "email", "moodle", "canvas")
"""A student's id comes from the first of these that they have."""
_LANGUAGE_NAMES: dict[str, Language] = {
    **dict.fromkeys(("en", "english", "英文", "英语"), "en"),
    **dict.fromkeys(("zh", "cn", "chinese", "中文", "汉语", "简体中文"), "zh"),
}
_PARTICIPANT = re.compile(r"(?:Participant|参与者|参与人)\s*(\d+)", re.IGNORECASE)
_REMARK = re.compile(
    r":( |$)|^#\D|^(grand )?(totals?|count|sum)\b|^\d+ (students|rows)"
    r"|：|[\u3400-\u9fff]:|合计|总计|人数|^\d+ ?人$|共.{1,9}[人名页]|签[名字]",
    re.IGNORECASE,
)
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\ufeff"))
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_CHINESE = re.compile(r"[\u3400-\u9fff]+")


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    language: Language | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)
    """`canvas`: Canvas's own ID; `moodle`: a grading worksheet's participant number; `login`."""


def read_roster(path: str | Path) -> list[Student]:
    """The students in a table, in its order. A workbook may have a worksheet for each class."""
    name = Path(path).name
    lists = [(table, header) for table in read_tables(path) if (header := _header(table))]
    if not lists:
        raise InputError(f"{name}: no column of student ids; add one, headed 'id' or '学号'")
    seen: dict[str, tuple[Student, Table, int]] = {}
    for table, header in lists:
        for number, student in _students(table, header):
            # Ids name files, and many file systems ignore letter case.
            first, its_table, its_row = seen.setdefault(
                student.id.casefold(), (student, table, number)
            )
            on_two_worksheets = its_table is not table and student.name in ("", first.name)
            if first is not student and not on_two_worksheets:
                case = "" if first.id == student.id else f" ('{first.id}', but for letter case)"
                raise InputError(
                    f"{table.place(number)}: the id '{student.id}' is also in "
                    f"{its_table.place(its_row)}{case}; give each student one row and their own id"
                )
    if not seen:
        raise InputError(f"{name}: no students under the header; add a row for each")
    return [student for student, _, _ in seen.values()]


def tidy_id(text: str) -> str:
    """An id without the padding, and the guards against spreadsheets, that files put round it."""
    text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE).strip().removeprefix("'")
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def _columns(cells: Sequence[str]) -> dict[str, int]:
    found = {role: column(cells, *names) for role, names in _HEADERS.items()}
    columns = {role: index for role, index in found.items() if index is not None}
    # Beside a column of ids, "Student" holds the names.
    if "student" in columns and columns.keys() & {"id", "plain id"}:
        columns.setdefault("name", columns.pop("student"))
    if "plain id" in columns and column(cells, "SIS User ID", "SIS Login ID") is not None:
        columns["canvas"] = columns.pop("plain id")
    return columns


def _header(table: Table) -> int | None:
    """The row that names the most columns, since a title may say "Student ID" too."""
    rows = {number: _columns(cells) for number, cells in top_rows(table)}
    headers = [number for number, found in rows.items() if found.keys() & _ID_SOURCES]
    return max(headers, key=lambda number: len(rows[number]), default=None)


def _students(table: Table, header: int) -> Iterator[tuple[int, Student]]:
    headings = table.row(header)
    columns = _columns(headings)
    heading = next(headings[columns[role]] for role in _ID_SOURCES if role in columns)
    if headings.count(heading) > 1:
        remedy = "put lists that stand side by side one under the other"
        raise InputError(f"{table.place(header)}: two columns are headed '{heading}'; {remedy}")
    for number, cells in table.below(header):
        row = {role: _one_line(cells[index]) for role, index in columns.items()}
        id = next((tidy_id(row[role]) for role in _ID_SOURCES if row.get(role)), "")
        name = _name(row)
        if "canvas" in row and (not id or folded(name) in CANVAS_EXTRAS):
            continue
        # A printed list repeats its header on each page.
        if cells == headings or _is_remark(id, name):
            continue
        place = table.place(number)
        _check_id(id, name, place)
        if table.overflows(number, header):
            remedy = f"put quotes round any name that holds '{table.separator}'"
            raise InputError(f"{place}: has more cells than the header; {remedy}")
        aliases = {role: row[role] for role in ("canvas", "login") if row.get(role)}
        if participant := _PARTICIPANT.fullmatch(row.get("moodle", "")):
            aliases["moodle"] = participant[1]
            id = participant[1] if id == participant[0] else id
        email = row.get("email") or (row["login"] if "@" in row.get("login", "") else "")
        yield number, Student(id, name, email, _language(row.get("language", ""), place), aliases)


def _one_line(cell: str) -> str:
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", unguarded(cell))).split())


def _name(row: Mapping[str, str]) -> str:
    first, last = row.get("first name", ""), row.get("last name", "")
    joined = last + first if _CHINESE.fullmatch(last + first) else f"{first} {last}".strip()
    return row.get("name") or joined


def _is_remark(id: str, name: str) -> bool:
    """Whether a row is a total, a line to sign or a note, rather than a student."""
    has_name = bool(folded(name)) and not name.isdigit() and not _REMARK.search(name)
    is_sentence = len(id.split()) > 3
    return not has_name and (not folded(id) or is_sentence or bool(_REMARK.search(id)))


def _check_id(id: str, name: str, place: str) -> None:
    if not id:
        raise InputError(f"{place}: '{name}' has no id; give one, or delete the row")
    if len(id) > MAX_ID_LENGTH:
        raise InputError(f"{place}: an id has at most {MAX_ID_LENGTH} characters; shorten it")
    if _ROUNDED.fullmatch(id):
        raise InputError(
            f"{place}: a spreadsheet has rounded the id to {id}; "
            "format the column as text, and enter the ids again"
        )


def _language(text: str, place: str) -> Language | None:
    if not text:
        return None
    if language := _LANGUAGE_NAMES.get(folded(re.split(r"[-_(]", text)[0])):
        return language
    raise InputError(f"{place}: {unknown('language', text, LANGUAGES)}")
