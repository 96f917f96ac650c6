"""The cards of one step of an exercise: its formula, its mistakes, and a drill on it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, partial

from stepmark.course.key import Question
from stepmark.exercises.exercise import BLANKS
from stepmark.exercises.steps import Step
from stepmark.marking.scheme import Method
from stepmark.notation.decimals import decimal_text
from stepmark.notation.formula import formula
from stepmark.notation.latex import formula_latex, is_measured, value_latex
from stepmark.notation.text import as_typed, stored
from stepmark.notation.values import Kind, Rational, Values, each, entries, kind_of
from stepmark.phrases import Language, phrases
from stepmark.writers.cards.deck import Card
from stepmark.writers.documents import option_text, symbols
from stepmark.writers.plain import plain_maths
from stepmark.writers.solutions import _line as worked_line
from stepmark.writers.wording import Wording

MOST_TYPED_ENTRIES = 4

# What the concepts' cards teach. Any other given is explained only by its exercise's statement.
_COURSE_NOTATION = re.compile(
    r"[xy]_i|\(x_i, y_i\)|[wb](_\d)?|x_\*|X|\\mathbf\{[xyw]\}|\\eta|\\lambda"
)
_NOT_ALGEBRA = frozenset(("if", "select", "column", "columns", "list", "argmin", "argmax"))
_POINTS_BACK = re.compile(r"\b(its|their|that|those|there)\b", re.IGNORECASE)


def skill(step: Step) -> tuple[str, str]:
    """What steps that practise the same thing share, whatever their inputs are called."""
    places = {name: f"#{place}" for place, name in enumerate(formula(step.formula).names)}
    shape = re.sub(r"\w+", lambda word: places.get(word[0], word[0]), step.formula)
    return shape.replace(" ", ""), next(iter(step.mistakes), re.sub(r"\d", "", step.symbol))


def subject(latex: str) -> str:
    """What a formula is a formula for: it is `w` in both `w_1` and `\\hat{w} =`."""
    return re.split(r"[\s₀-₉ᵢ]", plain_maths(latex.replace(r"\hat", "")))[0]


@dataclass(frozen=True)
class Drill:
    """One step on one draw of the numbers, worked from the answers that come before it."""

    question: Question
    step: Step
    values: Values

    @property
    def name(self) -> str:
        return f"{self.question.exercise}/{self.step.prose or self.step.name}"

    @cached_property
    def method(self) -> Method:
        stated = (
            step for step in self.question.steps if step.asked or (step.quiet and step.symbol)
        )
        return self.question.scheme.method(self.step, frozenset(step.name for step in stated))

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The givens and earlier answers that the step needs, in the exercise's order."""
        return tuple(name for name in symbols(self.question) if name in self.method.inputs)

    @property
    def lines(self) -> list[Step]:
        """The unasked steps that lead from the inputs to this one, and then this one."""
        return [step for step, _ in self.method.lines if not step.quiet]

    @property
    def is_a_rule(self) -> bool:
        """Whether its formula is general and complete enough to be learnt by heart."""
        particular = self.step.k or self.lines[1:] or self.points_back(self.step)
        return bool(self.latex()) and self.stands_alone and not particular

    def points_back(self, step: Step) -> bool:
        """Whether a blank's words, such as "Its intercept", lean on the blank before it."""
        return bool(_POINTS_BACK.search(self.question.words("en").of(step).ask))

    @property
    def is_choice(self) -> bool:
        return kind_of(self.values[self.step.name]) is Kind.CHOICE

    @property
    def stands_alone(self) -> bool:
        """Whether it makes sense without the exercise's statement."""
        names = symbols(self.question)
        bare = (names[name] for name in self.inputs if name not in self.question.asked)
        return (
            self.step.shown is None
            and not self.is_choice
            and all(map(_COURSE_NOTATION.fullmatch, bare))
        )

    def latex(self, mistake: str = "") -> str:
        """The formula in symbols, right or with `mistake`. Empty if only words can say it."""
        text = self.step.mistakes.get(mistake, self.step.formula)
        if self.step.shown is not None or self.is_choice or formula(text).operations & _NOT_ALGEBRA:
            return ""
        return formula_latex(text, symbols(self.question)) if self.step.symbol else ""


class StepCards:
    def __init__(self, drill: Drill, language: Language) -> None:
        question, step = drill.question, drill.step
        self._drill, self._step, self._say = drill, step, phrases("cards", language)
        self._prose, self._symbols = question.words(language), symbols(question)
        self._wording = Wording(question, drill.values, language)
        self._ask = self._wording.fill(self._prose.of(step).ask, step)
        self._card = partial(
            Card,
            topic=question.topic,
            heading=self._wording.fill(self._prose.title),
            convention=self._wording.fill(self._prose.convention),
        )

    def formula(self) -> Card:
        front = _paragraphs(self._ask, self._where())
        lead = f"{self._step.symbol} ="
        return self._card(
            "formula", self._drill.name, front=front, lead=lead, hidden=self._drill.latex()
        )

    def mistake(self, mistake: str) -> Card:
        words, symbol = self._prose.mistakes[mistake], self._step.symbol
        right, wrong = self._drill.latex(), self._drill.latex(mistake)
        card = partial(self._card, "mistake", f"{self._drill.question.exercise}/{mistake}")
        if not right or not wrong or right == wrong:
            return card(front=self._say["avoid"].format(words.title), why=words.advice)
        written = f"$${symbol} = {wrong}$$"
        ask = "" if self._drill.points_back(self._step) else self._ask
        return card(
            front=_paragraphs(ask, self._say["correct"], written, self._where()),
            answer=words.title,
            working=((symbol, f"= {right}"),),
            why=words.advice,
        )

    def drill(self, number: int = 1) -> Card:
        drill, step, value = self._drill, self._step, self._drill.values[self._step.name]
        stated = (
            drill.inputs if drill.stands_alone else drill.question.asked.intersection(drill.inputs)
        )
        told = drill.stands_alone or BLANKS in drill.values
        front = _paragraphs(
            "" if told else self._wording.fill(self._prose.statement),
            "\n".join(f"- {self._given(name)}" for name in drill.inputs if name in stated),
            self._say["true_or_false"] if isinstance(value, bool) else "",
            self._ask if drill.is_choice else self._say["find"].format(self._ask),
            "\n".join(f"- {self._option(label, step)}" for label in sorted(step.options)),
        )
        lines = (worked_line(line, self._symbols, self._wording) for line in drill.lines)
        worded = drill.is_choice or step.shown is not None
        return self._card(
            "drill",
            f"{drill.name}/{number}",
            front=front,
            lead=f"{step.symbol} =" if step.symbol and not drill.is_choice else "",
            typed=self._typed(),
            answer=self._option(value, step),
            working=tuple(filter(None, lines)),
            why=self._wording.fill(self._prose.of(step).explain, step) if worded else "",
        )

    def _given(self, name: str) -> str:
        question, value = self._drill.question, self._drill.values[name]
        step = question.step.get(name)
        if step and kind_of(value) is Kind.CHOICE:
            stated = self._option(value, step)
        else:
            stated = f"${' = '.join(filter(None, (self._symbols[name], value_latex(value))))}$"
        if not step or not step.asked or (step.symbol and self._drill.points_back(step)):
            return stated
        return str(
            self._say["given"].format(self._wording.fill(self._prose.of(step).ask, step), stated)
        )

    def _option(self, value: object, step: Step) -> str:
        return option_text(stored(value), step, self._wording)

    def _where(self) -> str:
        """Defines the unasked steps that the formula uses."""
        earlier = reversed(self._drill.lines[:-1])
        pairs = ((step.symbol, replace(self._drill, step=step).latex()) for step in earlier)
        defined = [f"${symbol} = {latex}$" for symbol, latex in pairs if latex and latex != symbol]
        return self._say["where"].format(self._say["and"].join(defined)) if defined else ""

    def _typed(self) -> str:
        value = self._drill.values[self._step.name]
        numbers = entries(value)
        exact = all(isinstance(number, Rational) for number in numbers)
        if not exact or self._step.condition or len(numbers) > MOST_TYPED_ENTRIES:
            return ""
        return as_typed(
            stored(each(lambda x: decimal_text(x, 12), value) if is_measured(value) else value)
        )


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))
