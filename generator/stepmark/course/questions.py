"""Setting a question: an exercise, with a teacher's choices, frozen for the key."""

from dataclasses import replace

from msgspec import structs

from stepmark.course.assignment import Entry
from stepmark.course.forms import as_find_the_error, forms_of
from stepmark.course.givens import read_givens, read_settings
from stepmark.course.key import Question
from stepmark.errors import AuthorError, InputError, unknown
from stepmark.exercises.exercise import Exercise
from stepmark.exercises.library import Library, author_fault
from stepmark.exercises.steps import Step, faults
from stepmark.notation.text import stored


def set_question(
    id: str, entry: Entry, exercise: Exercise, library: Library, hints: bool = True
) -> Question:
    settings = read_settings(exercise, entry.level, entry.settings)
    try:
        steps = exercise.steps_for({"level": entry.level, **settings})
    except Exception as error:
        raise AuthorError(f"exercise '{exercise.name}': {author_fault(error)}") from error
    table = entry.table
    question = Question(
        id=id,
        exercise=exercise.name,
        topic=exercise.topic,
        level=entry.level,
        steps=steps if entry.ask is None else _asking(steps, entry.ask),
        symbols={given.name: given.symbol for given in exercise.givens},
        prose=exercise.prose() if exercise.prose else library.prose(exercise.name),
        settings=settings,
        fixed={name: stored(value) for name, value in read_givens(exercise, entry.given).items()},
        unknowns=exercise.unknowns,
        figure=exercise.figure,
        hints=hints if entry.hints is None else entry.hints,
        shares=entry.same_data_as,
        axes=(table.x_name or table.x, table.y_name or table.y) if table else (),
        pool=entry.pool,
    )
    _refuse_author_faults(question, steps)
    if question.is_bank and entry.ask:
        raise InputError(f"{exercise.name} picks its own questions; leave out `ask`")
    if entry.form not in forms_of(question):
        raise InputError(f"its form can only be {' or '.join(forms_of(question))}")
    if entry.form == "find-the-error":
        question = as_find_the_error(question, library.prose("parts/find-the-error"))
    return with_marks(structs.replace(question, form=entry.form), entry)


def with_marks(question: Question, entry: Entry) -> Question:
    weights = entry.marks if isinstance(entry.marks, dict) else {}
    asked = [step.name for step in question.steps if step.asked]
    if strangers := weights.keys() - set(asked):
        raise InputError(f"marks: {unknown('blank', min(strangers), asked)}")
    total = entry.marks if isinstance(entry.marks, str) else None
    return structs.replace(question, weights=weights, total=total, dropped=entry.dropped)


def _asking(steps: tuple[Step, ...], names: list[str]) -> tuple[Step, ...]:
    askable = [step.name for step in steps if not step.quiet]
    for name in names:
        if name not in askable:
            raise InputError(f"ask: {unknown('step', name, askable)}")
    return tuple(replace(step, asked=step.name in names) for step in steps)


def _refuse_author_faults(question: Question, steps: tuple[Step, ...]) -> None:
    where = f"exercise '{question.exercise}'"
    if fault := next(faults(steps, [*question.symbols, *question.unknowns]), None):
        raise AuthorError(f"{where}, {fault}")
    for language, prose in question.prose.items():
        file = f"{question.exercise}.{language}.toml"
        for step in steps:
            missing = [f"mistakes.{name}" for name in step.mistakes if name not in prose.mistakes]
            missing += [f"options.{name}" for name in step.options if name not in prose.options]
            if step.asked and (step.prose or step.name) not in prose.steps:
                missing.append(f"steps.{step.prose or step.name}")
            if missing:
                raise AuthorError(f"{where}, step '{step.name}': add {missing[0]} to {file}")
