"""Moodle's report of the responses to an exported quiz: a row for each attempt.

No column names the variant that an attempt drew, so it is found by the code in the question's text.
"""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from stepmark.course.key import Question, Sheet, Variant
from stepmark.course.quiz import VARIANT_CODE, Boxes, boxes, slots, variant_code
from stepmark.course.roster import FIRST_NAME_HEADERS, LAST_NAME_HEADERS
from stepmark.errors import InputError
from stepmark.grading.intake.clerk import Clerk
from stepmark.grading.intake.headings import role
from stepmark.grading.intake.identity import Claim, identify
from stepmark.grading.intake.times import readings
from stepmark.grading.intake.upload import NOBODY, Found, Uploader
from stepmark.grading.submission import Problem, Submission
from stepmark.notation.text import as_typed, stored
from stepmark.notation.values import reshaped
from stepmark.tables import Table, folded, unguarded
from stepmark.tables.headers import top_rows

_Rows = list[tuple[int, list[str]]]

_NOTHING = ("", "-")
_CODED = re.compile(rf"\D{{1,30}}({VARIANT_CODE.pattern})")
_RESPONSE = re.compile(r"(response|回答|答案|作答|解答)\d+")
_FINISHED = re.compile(r"completed|完成(于|时间)?")
_NAMES = set(map(folded, FIRST_NAME_HEADERS + LAST_NAME_HEADERS))
# `part 1: 0.5; part 2: 3`, in the words of the student's own language.
_FIRST_PART = re.compile(r"(\D{1,20})1(\D{0,20}?[:：])")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d+$)")
_DOWNLOAD = "download Moodle's responses report again, with 'question text' and 'response' ticked"


def read_moodle_quiz(clerk: Clerk, table: Table, uploader: Uploader) -> list[Found] | None:
    top = next((number for number, row in top_rows(table) if _is_header(row)), 1)
    header = [folded(cell) for cell in table.row(top)]
    # Anything with fewer cells is a note that someone added.
    rows = [(number, row) for number, row in table.below(top) if len(row) - row.count("") > 3]
    texts = [i for i in range(len(header)) if _holds_only(_CODED, (row[i] for _, row in rows))]
    responses = [i for i, heading in enumerate(header) if _RESPONSE.fullmatch(heading)]
    if not texts and not any(_holds_only(_FIRST_PART, (r[i] for _, r in rows)) for i in responses):
        return None
    if uploader:
        raise InputError(f"{table.name}: a quiz's report must come from the teacher")
    # Right answers look just like responses, so a heading or a full set of columns must tell.
    in_threes = all(i + 3 in texts or i + 3 == len(header) for i in texts)
    if not texts or not (in_threes or all(i + 1 in responses for i in texts)):
        raise InputError(f"{table.name}: {_DOWNLOAD} (and in English, or with all three ticked)")
    # Students with no attempt have a row of dashes.
    attempts = [(n, row) for n, row in rows if any(row[i].strip() != "-" for i in texts)]
    return list(_attempts(clerk, table, table.row(top), attempts, texts))


def _is_header(row: list[str]) -> bool:
    return any(_RESPONSE.fullmatch(folded(cell)) for cell in row)


def _holds_only(pattern: re.Pattern[str], column: Iterator[str]) -> bool:
    """Judged by the whole column, so that nothing a student types can pass for Moodle's words."""
    matches = (pattern.match(cell) for cell in column if cell.strip() != "-")
    return bool(next(matches, None)) and all(matches)


def _attempts(
    clerk: Clerk, table: Table, header: list[str], rows: _Rows, texts: list[int]
) -> Iterator[Found]:
    key, quiz = clerk.key, slots(clerk.key)
    issued = (variant for sheet in (*key.sheets, *key.replaced) for variant in sheet.questions)
    variants = {variant_code(key, variant): variant for variant in issued}
    if len(texts) != len(quiz):
        sizes = f"the quiz has {len(texts)} of this assignment's {len(quiz)} questions"
        yield Problem(f"{table.name}: {sizes}, and each score is out of those")
    finished = next((i for i, text in enumerate(header) if _FINISHED.fullmatch(folded(text))), None)
    ends = ["" if finished is None else row[finished].strip() for _, row in rows]
    for (number, row), end, time in zip(rows, ends, readings(ends)[0], strict=True):
        place = table.place(number)
        sheet, problems = _student(clerk, header[: texts[0]], row, place)
        yield from problems
        if sheet is None:
            continue
        try:
            if finished is not None and end in _NOTHING:
                raise InputError("this attempt was never finished, so it is not graded")
            drawn = _drawn([row[i] for i in texts], variants)
            answers: dict[str, str] = {}
            for i, variant in zip(texts, drawn, strict=True):
                answers |= _answers(key.question[variant.id], variant, row[i + 1].strip())
        except InputError as error:
            yield Problem(f"{place}: {error}", sheet.student)
        else:
            yield Submission(sheet.student, sheet.code, answers, place, time, drawn=drawn)


def _student(
    clerk: Clerk, headings: list[str], row: list[str], place: str
) -> tuple[Sheet | None, list[Problem]]:
    cells = [(heading, unguarded(cell)) for heading, cell in zip(headings, row, strict=False)]
    ids, accounts = (
        [cell for heading, cell in cells if role(heading) == kind and cell not in _NOTHING]
        for kind in ("student", "account")
    )
    name = " ".join(cell for heading, cell in cells if folded(heading) in _NAMES)
    sheet, problems = identify(clerk.register, Claim(ids, accounts, "", name), place, NOBODY)
    if sheet is None and not ids and len(named := clerk.register.named(name)) == 1:
        student = named[0].student
        return named[0], [Problem(f"{place}: taken for {student} by name alone", student)]
    return sheet, problems


def _drawn(texts: list[str], variants: dict[str, Variant]) -> tuple[Variant, ...]:
    codes = [found[1] if (found := _CODED.match(text)) else "" for text in texts]
    if not all(code in variants for code in codes):
        raise InputError("has a question from another assignment")
    drawn = tuple(variants[code] for code in codes)
    if len({variant.id for variant in drawn}) < len(drawn):
        raise InputError("drew one question twice; a quiz needs just one from each category")
    return drawn


def _answers(question: Question, variant: Variant, response: str) -> dict[str, str]:
    layouts = {name: boxes(question, variant, name) for name in variant.answers}
    parts = iter(_parts(response, sum(map(len, layouts.values()))))
    return {
        f"{question.id}.{name}": _typed(layout, [next(parts) for _ in range(len(layout))])
        for name, layout in layouts.items()
    }


def _parts(response: str, count: int) -> list[str]:
    if response in _NOTHING:
        return [""] * count
    changed = InputError("its responses do not fit the question; was that edited in Moodle?")
    if not (first := _FIRST_PART.match(response)):
        raise changed
    parts, rest = [], response[first.end() :]
    for number in range(2, count + 2):
        part, mark, rest = rest.partition(f"; {first[1]}{number}{first[2]}")
        if bool(mark) != (number <= count):
            raise changed
        parts.append(part.strip())
    return parts


def _typed(layout: Boxes, parts: list[str]) -> str:
    """What was put in a blank's boxes, as it would be typed in one."""
    if not any(parts):
        return ""
    if layout.picks:
        letter = parts[0][0]
        if isinstance(layout.right, bool) and letter in ascii_uppercase[:2]:
            return as_typed(stored(layout.picks[ascii_uppercase.index(letter)]))
        return letter
    if not layout.terms and not isinstance(layout.right, tuple):
        return parts[0]
    # A box left empty spoils the whole blank, which then goes to the teacher's review list.
    numbers = [_DECIMAL_COMMA.sub(".", part) or "?" for part in parts]
    if not layout.terms:
        return as_typed(stored(reshaped(numbers, layout.right)))
    powers = ("".join(f"*{name}^{power}" for name, power in term) for term in layout.terms)
    return " + ".join(f"({number}){power}" for number, power in zip(numbers, powers, strict=True))
