"""What a sheet says, in no particular format. Nothing here holds an answer."""

import re
from collections.abc import Container, Iterator

from msgspec import Struct

from stepmark.course.key import Cover, Key, Question, Sheet, Variant, label
from stepmark.exercises.exercise import BLANKS
from stepmark.exercises.steps import Step
from stepmark.marking.scores import shown, total
from stepmark.notation.symbols import spelt
from stepmark.notation.text import restored
from stepmark.notation.values import Kind, kind_of
from stepmark.phrases import Language, phrases
from stepmark.writers.views.lines import Line, planted_lines
from stepmark.writers.views.options import Option, options
from stepmark.writers.views.wording import Wording

_MATHS = re.compile(r"\$.*?\$")


class BlankView(Struct, frozen=True):
    id: str
    label: str
    part: str
    """The heading of the part that starts here, if one does."""
    ask: str
    symbol: str
    kind: Kind
    options: tuple[Option, ...]
    note: str
    """How to write this kind of answer, or which quantity the options are values of."""
    hint: str
    marks: str
    needs_working: bool

    @property
    def long_options(self) -> bool:
        """Whether the options are sentences, which want a line each."""
        return any(len(_MATHS.sub("", option.text).encode()) > 18 for option in self.options)


class QuestionView(Struct, frozen=True):
    number: int
    language: Language
    title: str
    marks: str
    statement: str
    axes: str
    """Plain: what x and y stand for."""
    convention: str
    lines: tuple[Line, ...]
    """In "find the error", the working to be checked."""
    captions: tuple[str, ...]
    """What each of those lines finds."""
    blanks: tuple[BlankView, ...]


class Header(Struct, frozen=True):
    """Whose document this is. All of it is plain."""

    title: str
    student: str
    name: str
    code: str
    version: str
    language: Language
    paper: str


class SheetView(Struct, frozen=True):
    assignment: str
    header: Header
    cover: Cover | None
    marks: str
    rule: str
    """Plain: how to round. Empty where every answer is a choice."""
    questions: tuple[QuestionView, ...]


def header(key: Key, sheet: Sheet) -> Header:
    language = key.language_of(sheet)
    return Header(
        key.title, sheet.student, sheet.name, sheet.code, sheet.version, language, key.paper
    )


def sheet_view(key: Key, sheet: Sheet) -> SheetView:
    language = key.language_of(sheet)
    set_here = [(key.question[variant.id], variant) for variant in sheet.questions]
    questions = tuple(
        question_view(question, variant, language, number)
        for number, (question, variant) in enumerate(set_here, 1)
    )
    typed = any(not blank.options for question in questions for blank in question.blanks)
    return SheetView(
        assignment=key.id,
        header=header(key, sheet),
        cover=key.cover,
        marks=str(shown(total([blank.marks for blank in key.blanks(sheet)]))),
        rule=phrases("sheet", language)["rule"].format(figures=key.policy.figures) if typed else "",
        questions=questions,
    )


def question_view(
    question: Question, variant: Variant, language: Language, number: int = 1
) -> QuestionView:
    """One question, as a sheet prints it in the place `number`."""
    prose, wording = question.words(language), Wording.for_sheet(question, variant, language)
    lines = [question.step[name] for name in question.lines]
    return QuestionView(
        number=number,
        language=language,
        title=wording.fill(prose.title),
        marks=str(shown(total(list(question.marks(variant).values())))),
        statement=wording.fill(prose.statement),
        axes=phrases("sheet", language)["axes"].format(*question.axes) if question.axes else "",
        convention=wording.fill(prose.convention),
        lines=planted_lines(question, variant, language) if lines else (),
        captions=tuple([wording.ask(step) for step in lines]),
        blanks=tuple(_blanks(variant, wording, number)),
    )


def parts(printed: Container[str], variant: Variant, wording: Wording) -> dict[str, str]:
    """The headings by step. One on a step that is not printed passes to the next that is."""
    if BLANKS in variant.givens:
        return {}
    headings, waiting = {}, ""
    for step in wording.question.steps:
        if part := wording.prose.of(step).part:
            waiting = wording.fill(part, step)
        if waiting and step.name in printed:
            headings[step.name], waiting = waiting, ""
    return headings


def _blanks(variant: Variant, wording: Wording, number: int) -> Iterator[BlankView]:
    question = wording.question
    headings = {} if question.lines else parts(variant.answers, variant, wording)
    for place, (name, marks) in enumerate(question.marks(variant).items()):
        step = question.step[name]
        offered = options(step, variant, wording)
        kinds = _kinds(step, variant, question)
        yield BlankView(
            id=f"{question.id}.{name}",
            label=label(number, place),
            part=headings.get(name, ""),
            ask=wording.ask(step),
            symbol=step.symbol,
            kind=Kind.CHOICE if offered else kinds[-1],
            options=offered,
            note=_sought(kinds, step) if offered else _note(kinds, step, wording),
            hint=wording.fill(wording.prose.of(step).hint, step) if question.hints else "",
            marks=str(shown(marks)),
            needs_working=kinds != [Kind.CHOICE],
        )


def _kinds(step: Step, variant: Variant, question: Question) -> list[Kind]:
    """The kinds of answer that a blank makes room for, the largest last."""
    if not question.lines or step.count:
        return [kind_of(restored(variant.answers[step.name], question.unknowns))]
    # A box made for one kind of line would point to the wrong line.
    values = question.values(variant)
    found = {kind_of(values[name]) for name in question.lines}
    return [kind for kind in Kind if kind in found and kind is not Kind.CHOICE]


def _sought(kinds: list[Kind], step: Step) -> str:
    """Options take the place of the box, and so of the symbol beside it, which hints may use."""
    return f"${step.symbol} = {{?}}$" if step.symbol and kinds != [Kind.CHOICE] else ""


def _note(kinds: list[Kind], step: Step, wording: Wording) -> str:
    if kinds == [Kind.NUMBER]:
        return ""
    say, unknowns = phrases("sheet", wording.language)["notes"], wording.question.unknowns
    notes = [say[kind] for kind in kinds if kind in say] + [say["expanded"]] * step.expanded
    return str(say["between"].join(notes)).format(
        unknowns=say["and"].join(f"${spelt(name)}$" for name in unknowns),
        example=next(iter(unknowns), ""),
    )
