"""Dealing sheets to a class: which questions each student gets, in what order, with what code."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from random import Random
from string import ascii_uppercase

from stepmark.course.assignment import Source
from stepmark.course.drawing import Drawer, TooFewVariants, Unsuitable
from stepmark.course.key import Key, Question, Sheet, Variant
from stepmark.course.roster import Student
from stepmark.errors import InputError, at, unknown
from stepmark.exercises.exercise import BLANKS, Exercise
from stepmark.notation.text import restored
from stepmark.notation.values import Value, Values

# No look-alikes. Letters and digits alternate, so no spreadsheet reads a code as a number or date.
_LETTERS, _DIGITS = "ACDFGHJKMNPQRTUVWXY", "2345679"
_SHARED_TRIES = 200


def seed_of(*parts: str | int) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:20]


class Dealer:
    """Deals further sheets of `key`, none of them like one that is out already."""

    def __init__(
        self, key: Key, exercises: Mapping[str, Exercise], tables: Mapping[str, tuple[Source, Path]]
    ) -> None:
        self._key = key
        self._drawers: dict[str, Drawer] = {}
        for question in key.questions:
            with at(f"question {question.id}"):
                exercise = exercises[question.id]
                supply = self._supply(question, exercise, tables.get(question.id))
                self._drawers[question.id] = Drawer(exercise, question, key.policy.figures, supply)
        issued = (*key.sheets, *key.replaced)
        self._codes = {text.upper() for sheet in issued for text in (sheet.code, sheet.student)}
        self._versions = {sheet.version: sheet.questions for sheet in issued if sheet.version}
        self._taken: dict[str, set[Value]] = {id: set() for id in self._drawers}
        for variant in (variant for sheet in issued for variant in sheet.questions):
            self._take(variant.id, {name: restored(x) for name, x in variant.givens.items()})

    def reserve(self, ids: Iterable[str]) -> None:
        """Keep codes apart from students' ids, since an answers file may hold either."""
        self._codes.update(id.upper() for id in ids)

    def deal(self, student: Student, place: int, issue: int = 1) -> Sheet:
        """The sheet for the student who is at `place` in the class, counting from 0."""
        key = self._key
        version = ascii_uppercase[place % key.versions] if key.versions and issue == 1 else ""
        if version and version not in self._versions:
            self._versions[version] = self._questions("version", version)
        return Sheet(
            student=student.id,
            code=self._code(student.id, issue),
            questions=self._versions[version] if version else self._questions(student.id, issue),
            name=student.name,
            language=student.language if student.language != key.language else None,
            email=student.email,
            aliases=dict(student.aliases),
            version=version,
            issue=issue,
        )

    def _questions(self, *who: str | int) -> tuple[Variant, ...]:
        key = self._key
        seed = seed_of(key.seed, key.title, *who)
        variants: dict[str, Variant] = {}
        for question in key.questions:
            if not question.shares:
                with at(f"question {question.id}"):
                    variants |= self._draw_with_sharers(question, seed)
        rng = Random(seed)
        for pool, count in key.pools.items():
            members = [question.id for question in key.questions if question.pool == pool]
            for left_out in rng.sample(members, len(members) - count):
                del variants[left_out]
        order = [variants[question.id] for question in key.questions if question.id in variants]
        if key.shuffle:
            rng.shuffle(order)
        return tuple(order)

    def _draw_with_sharers(self, first: Question, seed: str) -> dict[str, Variant]:
        sharers = [self._drawers[q.id] for q in self._key.questions if q.shares == first.id]
        drawer = self._drawers[first.id]
        for attempt in range(_SHARED_TRIES):
            variant, values = drawer.draw(seed_of(seed, first.id, attempt), self._taken[first.id])
            # Data that suits the first question may not suit the others: then draw it again.
            with suppress(TooFewVariants):
                variants = {first.id: variant}
                for other in sharers:
                    id, shared = other.question.id, _shared(drawer, other.exercise, values)
                    variants[id] = other.draw(seed_of(seed, id, attempt), (), shared, 20)[0]
                self._take(first.id, values)
                return variants
        ids = ", ".join(other.question.id for other in sharers)
        raise InputError(f"no data suits both it and {ids}; let fewer questions share their data")

    def _take(self, id: str, values: Values) -> None:
        # A bank's questions recur round a class anyway, so two sheets may have the same few.
        if BLANKS not in values and (identity := self._drawers[id].identity(values)):
            self._taken[id].add(identity)

    def _code(self, student: str, issue: int) -> str:
        rng = Random(seed_of(self._key.seed, self._key.id, student, issue))
        while (
            code := "".join(map(rng.choice, (_LETTERS, _DIGITS) * 2 + (_LETTERS,)))
        ) in self._codes:
            pass
        self._codes.add(code)
        return code

    def _supply(
        self, question: Question, exercise: Exercise, table: tuple[Source, Path] | None
    ) -> Callable[[Random], Values] | None:
        if table and (question.shares or "points" not in question.symbols):
            raise InputError("`table` is for a question that draws its own `points`")
        if table:
            return _rows_of(*table, size=int(question.settings.get("size", 4)))
        if question.shares is None:
            return None
        earlier = [id for id, drawer in self._drawers.items() if not drawer.question.shares]
        if question.shares not in earlier:
            raise InputError(
                f"same_data_as: {unknown('earlier question', question.shares, earlier)}"
            )
        source = self._drawers[question.shares]
        if not _data(source.exercise, exercise):
            raise InputError(f"{exercise.name} and {source.exercise.name} have no data in common")
        return lambda rng: _shared(source, exercise, source.sample(rng))


def _data(source: Exercise, sharer: Exercise) -> list[str]:
    offered = source.distinct or [given.name for given in source.givens]
    return [given.name for given in sharer.givens if given.name in offered]


def _shared(source: Drawer, sharer: Exercise, values: Values) -> Values:
    return {name: values[name] for name in _data(source.exercise, sharer)}


def _rows_of(source: Source, folder: Path, size: int) -> Callable[[Random], Values]:
    from stepmark.fitting.columns import read_columns

    columns = read_columns(folder / source.file, [source.x, source.y])
    rows: Sequence[Value] = sorted(set(zip(*columns.values(), strict=True)))
    if len(rows) < size:
        raise InputError(f"{source.file} has {len(rows)} different rows, and a sheet needs {size}")

    def supply(rng: Random) -> Values:
        points = tuple(sorted(rng.sample(rows, size)))
        if len({x for x, _ in points}) < min(size, 3):
            raise Unsuitable("the rows have too few different x values")
        return {"points": points}

    return supply
