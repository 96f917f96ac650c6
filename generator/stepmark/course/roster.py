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
    *(
        "SIS User ID",
        "Student ID",
        "ID number",
        "Student number",
        "Student no",
        "Student ID number",
    ),
    *("SID", "Matriculation number", "Registration number", "Candidate number", "Roll number"),
    *("Roll no", "学号", "学号/工号", "学生学号", "学籍号", "考号", "准考证号", "學號"),
)
LOGIN_HEADERS = ("SIS Login ID", "Username", "Login", "Login ID", "NetID", "用户名")
EMAIL_HEADERS = (
    "Email",
    "Email address",
    "邮箱",
    "电子邮箱",
    "电子邮件",
    "电子邮件地址",
    "Email地址",
)
NAME_HEADERS = ("Name", "Full name", "Student name", "姓名", "学生姓名", "學生姓名", "全名")
_HEADERS = {
    "id": ID_HEADERS,
    "plain id": ("ID", "User ID"),
    "student": ("Student", "学生"),
    "login": LOGIN_HEADERS,
    "email": EMAIL_HEADERS,
    "moodle": ("Identifier", "标识符"),
    "name": NAME_HEADERS,
    "first name": ("First name", "Given name", "名", "名字"),
    "last name": ("Last name", "Surname", "Family name", "姓", "姓氏"),
    "language": ("Language", "Lang", "语言"),
}
_IDENTIFYING = ("id", "plain id", "login", "email", "moodle", "student")
_LANGUAGE_NAMES: dict[str, Language] = {
    **dict.fromkeys(("en", "english", "英文", "英语"), "en"),
    **dict.fromkeys(("zh", "cn", "chinese", "中文", "汉语", "简体中文"), "zh"),
}
_CANVAS_EXTRAS = {"pointspossible", "studenttest", "teststudent", "测试学生", "学生测试"}
_PARTICIPANT = re.compile(r"(?:Participant|参与者|参与人)\s*(\d+)", re.IGNORECASE)
_FOOTER = re.compile(r"[:：]|^#|^(totals?|count|sum)\b|合计|总计|人数|共.*[人名]|签[名字]", re.I)
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\ufeff"))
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
    tables = read_tables(path)
    lists = [(table, header) for table in tables if (header := _header(table))]
    if not lists:
        raise InputError(f"{Path(path).name}: no column of student ids; head it 'id' or '学号'")
    seen: dict[str, tuple[Student, Table, int]] = {}
    for table, header in lists:
        for number, student in _students(table, header):
            first, its_table, its_row = seen.setdefault(
                student.id.casefold(), (student, table, number)
            )
            listed_again = its_table is not table and student.name in ("", first.name)
            if first is not student and not listed_again:
                case = "" if first.id == student.id else f" ('{first.id}', but for letter case)"
                raise InputError(
                    f"{table.place(number)}: the id '{student.id}' is also in "
                    f"{its_table.place(its_row)}{case}; give each student one row and their own id"
                )
    if not seen:
        raise InputError(f"{Path(path).name}: no students under the header; add a row for each")
    return [student for student, _, _ in seen.values()]


def tidy_id(text: str) -> str:
    """An id without the padding, and the guards against spreadsheets, that files put round it."""
    text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE).strip().removeprefix("'")
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def _columns(cells: Sequence[str]) -> dict[str, int]:
    found = {role: column(cells, *names) for role, names in _HEADERS.items()}
    columns = {role: index for role, index in found.items() if index is not None}
    from_canvas = "login" in columns or column(cells, "SIS User ID", "Section") is not None
    if (
        from_canvas
        and columns.get("plain id") == columns.get("student", columns.get("first name", -2)) + 1
    ):
        columns["canvas"] = columns.pop("plain id")
    return columns


def _header(table: Table) -> int | None:
    """The row that names the most columns: a title may say "Student ID" too."""
    rows = {number: _columns(cells) for number, cells in top_rows(table)}
    headers = [number for number, found in rows.items() if found.keys() & {*_IDENTIFYING, "canvas"}]
    return max(headers, key=lambda number: len(rows[number]), default=None)


def _students(table: Table, header: int) -> Iterator[tuple[int, Student]]:
    columns = _columns(table.row(header))
    rows = {
        number: {role: " ".join(unguarded(cells[index]).split()) for role, index in columns.items()}
        for number, cells in table.below(header)
        if cells != table.row(header)  # A printed list repeats its header on each page.
    }
    # A column that an export left empty is no column.
    roles = [
        role for role in (*_IDENTIFYING, "canvas") if any(row.get(role) for row in rows.values())
    ]
    if "canvas" in roles and "student" in roles:
        roles.remove("student")
    for number, row in rows.items():
        id = next(
            (
                tidy_id(row[role])
                for role in roles
                if row[role] and (role != "student" or roles[0] == role)
            ),
            "",
        )
        name = _name(row) or (row.get("student", "") if roles[:1] != ["student"] else "")
        if "canvas" in columns and (not id or folded(name) in _CANVAS_EXTRAS):
            continue
        if not (id or name) or _is_footer(id, name):
            continue
        place = table.place(number)
        _check_id(id, name, place)
        aliases = {role: row.get(role, "") for role in ("canvas", "login")}
        if participant := _PARTICIPANT.fullmatch(row.get("moodle", "")):
            aliases["moodle"] = participant[1]
            id = participant[1] if id == participant[0] else id
        email = row.get("email") or (aliases["login"] if "@" in aliases["login"] else "")
        language = _language(row.get("language", ""), place)
        yield number, Student(id, name, email, language, {k: v for k, v in aliases.items() if v})


def _name(row: Mapping[str, str]) -> str:
    first, last = row.get("first name", ""), row.get("last name", "")
    joined = last + first if _CHINESE.fullmatch(last + first) else f"{first} {last}".strip()
    return row.get("name") or joined


def _is_footer(id: str, name: str) -> bool:
    """Whether a row is a total, a signature line or a remark, rather than a student."""
    if not id:
        return bool(_FOOTER.search(name)) or name.isdigit()
    is_sentence = " " in id and not name and len(id.split()) > 2
    return is_sentence or (
        bool(_FOOTER.search(id)) and (not name or name.isdigit() or bool(_FOOTER.search(name)))
    )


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
