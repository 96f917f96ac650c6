"""A worked solution as plain text, for the terminal."""

from collections.abc import Iterator

from stepmark.course.key import Question, Variant
from stepmark.phrases import Language
from stepmark.writers.typesetting.plain import plain, plain_maths
from stepmark.writers.views.solution import Table, WorkedQuestion, worked_question


def solution_text(question: Question, variant: Variant, language: Language) -> str:
    return "\n\n".join(filter(None, _paragraphs(worked_question(question, variant, language))))


def _paragraphs(worked: WorkedQuestion) -> Iterator[str]:
    yield _heading(worked.question.title, "=")
    yield plain(worked.question.statement)
    yield plain(worked.question.convention)
    for step in worked.steps:
        yield _heading(step.part, "-")
        if step.choice:
            yield f"{step.label:<4}{plain(step.ask)}\n    → {plain(step.choice.text)}"
        yield plain(step.explain)
        yield _table(step.table) if step.table else ""
        if step.line:
            label = "" if step.choice else step.label
            yield label.ljust(4) + " ".join(map(plain_maths, step.line))
    yield plain(worked.lesson)
    yield "\n".join(f"- {plain(check)}" for check in worked.checks)


def _heading(text: str, rule: str) -> str:
    return f"{plain(text)}\n{rule * 40}" if text else ""


def _table(table: Table) -> str:
    rows = [[plain_maths(cell) for cell in row] for row in (table.head, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("    " + "   ".join(map(str.rjust, row, widths)) for row in rows)
