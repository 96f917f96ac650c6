"""From an assignment and a class to a key. What was issued before never changes."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from secrets import token_hex

import msgspec
from msgspec import structs

from stepmark.course.assignment import Assignment
from stepmark.course.dealing import Dealer, Seat, seed_of
from stepmark.course.key import VERSION, Key, Question, Sheet
from stepmark.course.questions import set_question, with_marks
from stepmark.course.roster import Student
from stepmark.errors import InputError, at, unknown
from stepmark.exercises.exercise import Exercise
from stepmark.exercises.library import Library
from stepmark.progress import Progress, silently

MAX_STUDENTS = 50_000

_REISSUE = (
    "Another assignment needs a folder of its own. "
    "To replace the sheets, run `stepmark generate` with --reissue, which keeps the old key"
)


class Plan:
    """An assignment with its questions set, ready to be dealt to a class."""

    def __init__(self, assignment: Assignment, folder: Path) -> None:
        """`folder` is where the assignment file is, with any tables and exercises beside it."""
        self.assignment, self._folder = assignment, folder
        library = Library(folder / "exercises")
        self._exercises: dict[str, Exercise] = {}
        questions = []
        for id, entry in assignment.entries.items():
            with at(f"question {id}"):
                exercise = self._exercises[id] = library.exercise(entry.exercise)
                questions.append(set_question(id, entry, exercise, library, not assignment.exam))
        seed = token_hex(16) if assignment.seed is None else str(assignment.seed)
        outline = msgspec.json.encode([_outline(question) for question in questions]).decode()
        self.key = Key(
            version=VERSION,
            id=seed_of("id", seed, assignment.title, outline)[:10],
            title=assignment.title,
            language=assignment.language,
            seed=seed,
            policy=assignment.marking,
            questions=tuple(_with_axes(questions)),
            sheets=(),
            paper=assignment.paper,
            cover=assignment.exam,
            pools=assignment.pools,
            shuffle=assignment.shuffled,
            versions=assignment.versions,
        )
        _check_settings(self.key)

    def remarked(self, issued: Key) -> Key:
        """`issued` with this plan's marks and marking policy, which alone may differ."""
        if change := next(self._changes(issued), None):
            raise InputError(f"sheets have been issued, and {change}. {_REISSUE}")
        entries = self.assignment.entries
        questions = tuple(with_marks(old, entries[old.id]) for old in issued.questions)
        return structs.replace(issued, policy=self.key.policy, questions=questions)

    def issue(
        self,
        students: Sequence[Student],
        issued: Key | None = None,
        fresh: Collection[str] = (),
        progress: Progress = silently,
    ) -> Key:
        """A key with a sheet for everyone, a new one for the `fresh`, and all that were issued."""
        if issued and self.remarked(issued) != issued:
            raise InputError(
                "sheets have been issued, and the marks or the marking rules have changed. "
                "Run `stepmark regrade` to see who gains and who loses, and to apply the change"
            )
        key = issued or self.key
        roster = {student.id: student for student in students}
        _check_class(key, roster, fresh)
        entries = self.assignment.entries
        tables = {id: (entry.table, self._folder) for id, entry in entries.items() if entry.table}
        dealer = Dealer(key, self._exercises, tables)
        sheets = {sheet.student: _updated(sheet, roster.get(sheet.student)) for sheet in key.sheets}
        order = list(dict.fromkeys([*sheets, *roster]))
        places = {id: place for place, id in enumerate(order)}
        # By id, so that the order of the roster has no say in who gets which numbers.
        waiting = sorted({*(roster.keys() - sheets.keys()), *fresh})
        issues = {id: sheet.issue + 1 for id, sheet in sheets.items()}
        seats = [Seat(roster[id], places[id], issues.get(id, 1)) for id in waiting]
        for sheet in progress(dealer.deal(seats), len(seats), "Drawing"):
            sheets[sheet.student] = sheet
        replaced = (*key.replaced, *(key.sheet[id] for id in sorted(set(fresh))))
        key = structs.replace(key, sheets=tuple(sheets[id] for id in order), replaced=replaced)
        _check_pools_are_even(key)
        return key

    def _changes(self, issued: Key) -> Iterator[str]:
        names = {"cover": "exam"}
        for field in ("title", "language", "paper", "cover", "pools", "shuffle", "versions"):
            if getattr(self.key, field) != getattr(issued, field):
                yield f"`{names.get(field, field)}` has changed"
        if self.assignment.seed is not None and self.key.seed != issued.seed:
            yield "`seed` has changed"
        if list(self.key.question) != list(issued.question):
            yield f"their questions were {', '.join(issued.question)}"
        for question in self.key.questions:
            if _outline(question) != _outline(issued.question[question.id]):
                yield f"question {question.id} has changed"


def _outline(question: Question) -> tuple[object, ...]:
    """What a student would see differently. Wording may be improved without a reissue."""
    steps = [(step.name, step.formula, step.asked) for step in question.steps]
    kind = (question.exercise, question.level, question.form, question.hints, question.settings)
    data = (sorted(question.fixed.items()), question.shares, question.axes)
    # The key's id is a hash of these, so their order must stay.
    return (question.id, *kind, *data, question.pool, steps)


def _with_axes(questions: Sequence[Question]) -> Iterator[Question]:
    axes = {question.id: question.axes for question in questions}
    for question in questions:
        yield structs.replace(question, axes=axes.get(question.shares or question.id, ()))


def _updated(sheet: Sheet, student: Student | None) -> Sheet:
    if student is None:
        return sheet
    return structs.replace(
        sheet,
        name=student.name or sheet.name,
        email=student.email or sheet.email,
        aliases={**sheet.aliases, **student.aliases},
    )


def _check_settings(key: Key) -> None:
    for name in ("carried", "imprecise", "imprecise_again"):
        if Fraction(getattr(key.policy, name)) > 1:
            raise InputError(f"marking, {name}: a credit is a share of the marks, from 0 to 1")
    pooled = [question.pool for question in key.questions if question.pool]
    if unlisted := set(pooled) - set(key.pools):
        pool = min(unlisted)
        raise InputError(f"say how many questions to pick from '{pool}': {pool} = 1 under [pools]")
    for pool, count in key.pools.items():
        if count > pooled.count(pool):
            has = f'{pooled.count(pool)} question(s) have pool = "{pool}"'
            raise InputError(f"pools: cannot pick {count} from '{pool}', since {has}")


def _check_class(key: Key, roster: Collection[str], fresh: Collection[str]) -> None:
    if len({*key.sheet, *roster}) > MAX_STUDENTS:
        raise InputError(f"more than {MAX_STUDENTS:,} students; split the class")
    issued = {id.casefold(): id for id in key.sheet}
    for id in roster:
        if (old := issued.get(id.casefold(), id)) != id:
            raise InputError(f"student '{id}' has a sheet already, as '{old}'; use that spelling")
    for id in fresh:
        if id not in key.sheet or id not in roster:
            known = [other for other in roster if other in key.sheet][:1000]
            raise InputError(f"--fresh: {unknown('student with a sheet', id, known)}")


def _check_pools_are_even(key: Key) -> None:
    worth = {
        variant.id: sum(key.question[variant.id].marks(variant).values())
        for sheet in (key.sheets if key.pools else ())
        for variant in sheet.questions
    }
    for pool in key.pools:
        members = [q.id for q in key.questions if q.pool == pool and not q.dropped]
        marks = {id: worth[id] for id in members if id in worth}
        if len(set(marks.values())) > 1:
            each = ", ".join(f"{id} has {total}" for id, total in marks.items())
            raise InputError(f"the questions in pool '{pool}' need the same `marks`: {each}")
