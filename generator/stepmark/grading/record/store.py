"""The record: one SQLite database of all that was handed in and decided.

Each call is one transaction on a connection of its own, so threads and processes can share it.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec import json, structs

from stepmark.errors import InputError, unknown
from stepmark.folder import Folder
from stepmark.grading.messages import printable
from stepmark.grading.record.commits import SharedCommits
from stepmark.grading.record.database import transaction
from stepmark.grading.record.history import Decision, History, Marking, Received
from stepmark.grading.submission import Problem, Submission

VERSION = 1

_SCHEMA = (
    "CREATE TABLE submissions (id INTEGER PRIMARY KEY, run INTEGER, student TEXT, file TEXT,"
    " body BLOB, withdrawn INTEGER DEFAULT 0)",
    "CREATE INDEX submissions_by_student ON submissions (student)",
    "CREATE TABLE decisions (id INTEGER PRIMARY KEY, student TEXT, body BLOB)",
    "CREATE INDEX decisions_by_student ON decisions (student)",
    "CREATE TABLE problems (id INTEGER PRIMARY KEY, message TEXT UNIQUE, student TEXT)",
    "CREATE TABLE promised (id INTEGER PRIMARY KEY, body BLOB UNIQUE)",
)
_SUBMISSION = json.Decoder(Submission)
_AFTER_A_NAME = re.compile(r"(?=:|/| row | \[|$)")


@dataclass(frozen=True)
class Record:
    folder: Folder

    @property
    def path(self) -> Path:
        return self.folder.record / "record.sqlite"

    def history(self, student: str | None = None) -> History:
        """The whole class's, or one student's, as it stood at one moment."""
        whose, values = ("1", ()) if student is None else ("student = ?", (student,))
        received = defaultdict(list)
        with self._transaction(writes=False) as db:
            query = f"SELECT run, body FROM submissions WHERE {whose} AND NOT withdrawn ORDER BY id"
            for run, body in db.execute(query, values):
                submission = _SUBMISSION.decode(body)
                received[submission.student].append(Received(submission, run))
            rows = db.execute(f"SELECT body FROM decisions WHERE {whose} ORDER BY id", values)
            decisions = [json.decode(body, type=Decision) for (body,) in rows]
            rows = db.execute("SELECT body FROM promised ORDER BY id")
            promised = tuple(json.decode(body, type=Marking) for (body,) in rows)
        return History(dict(received), promised=promised).deciding(decisions)

    def problems(self) -> list[Problem]:
        """What could not be taken from the files so far, as of each one's last reading."""
        with self._transaction(writes=False) as db:
            rows = db.execute("SELECT message, student FROM problems ORDER BY id")
            return [Problem(*row) for row in rows]

    def add(
        self,
        submissions: Iterable[Submission],
        problems: Iterable[Problem] = (),
        names: Iterable[str] = (),
        withdrawn: Iterable[str] = (),
    ) -> None:
        """Take in what was read from the files `names`. What a file said last time adds nothing.

        First, all that came from the `withdrawn` files stops counting, though it stays on record.
        """
        parts = defaultdict(list)
        submissions = list(submissions)
        for submission in submissions:
            parts[submission.student, submission.file].append(submission)
        with self._transaction() as db:
            for name in withdrawn:
                _withdraw(db, printable(name))
            new = {part for part, rows in parts.items() if _said(rows) != _said(_last(db, *part))}
            _insert(db, [one for one in submissions if (one.student, one.file) in new])
            _forget_problems(db, map(printable, names))
            _note(db, problems)

    def doubt(self, problem: Problem, file: str, since: int | None) -> None:
        """Note a problem with `file`. What it has held from the run `since` stops counting."""
        with self._transaction() as db:
            if since is not None:
                query = "UPDATE submissions SET withdrawn = 1 WHERE file = ? AND run >= ?"
                db.execute(query, (file, since))
            _note(db, [problem])

    def hand_in(self, submission: Submission, attempts: int | None = None) -> bool:
        """Add a student's next attempt, unless they have had `attempts` at this sheet already."""

        def write(db: sqlite3.Connection) -> bool:
            query = "SELECT body FROM submissions WHERE student = ? AND NOT withdrawn"
            earlier = [_SUBMISSION.decode(b) for (b,) in db.execute(query, (submission.student,))]
            used = sum(one.code == submission.code for one in earlier)
            if attempts is not None and used >= attempts:
                return False
            source = f"{submission.source}, attempt {used + 1}"
            _insert(db, [structs.replace(submission, source=source)])
            return True

        return self._commits.run(write)

    def decide(self, decisions: Iterable[Decision]) -> None:
        with self._transaction() as db:
            rows = ((decision.student, json.encode(decision)) for decision in decisions)
            db.executemany("INSERT INTO decisions (student, body) VALUES (?, ?)", rows)

    def promise(self, markings: Iterable[Marking]) -> None:
        """From now on, these are the markings that nobody may fall below."""
        with self._transaction() as db:
            db.execute("DELETE FROM promised")
            rows = ((json.encode(marking),) for marking in markings)
            db.executemany("INSERT OR IGNORE INTO promised (body) VALUES (?)", rows)

    @cached_property
    def _commits(self) -> SharedCommits:
        """A whole class hands in at the deadline."""
        return SharedCommits(self._transaction)

    def _transaction(self, writes: bool = True) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, VERSION, _SCHEMA, writes)


def _insert(db: sqlite3.Connection, submissions: Iterable[Submission]) -> None:
    (run,) = db.execute("SELECT run FROM submissions ORDER BY id DESC LIMIT 1").fetchone() or (0,)
    db.executemany(
        "INSERT INTO submissions (run, student, file, body) VALUES (?, ?, ?, ?)",
        ((run + 1, one.student, one.file, json.encode(one)) for one in submissions),
    )


def _note(db: sqlite3.Connection, problems: Iterable[Problem]) -> None:
    query = "INSERT OR IGNORE INTO problems (message, student) VALUES (?, ?)"
    db.executemany(query, map(structs.astuple, problems))


def _withdraw(db: sqlite3.Connection, name: str) -> None:
    files = [file for (file,) in db.execute("SELECT DISTINCT file FROM submissions")]
    found = {file for file in files if name in _origins(file)}
    if not _forget_problems(db, [name]) and not found:
        raise InputError(f"--withdraw: {unknown('recorded file', name, files)}")
    ids = [(id,) for id, file in db.execute("SELECT id, file FROM submissions") if file in found]
    db.executemany("UPDATE submissions SET withdrawn = 1 WHERE id = ?", ids)


def _last(db: sqlite3.Connection, student: str, file: str) -> list[Submission]:
    """What `file` held for `student` when it last had anything new for them."""
    query = "SELECT run, body FROM submissions WHERE student = ? AND file = ? AND NOT withdrawn"
    rows = db.execute(f"{query} ORDER BY id", (student, file)).fetchall()
    return [_SUBMISSION.decode(body) for run, body in rows if run == rows[-1][0]]


def _said(submissions: Iterable[Submission]) -> list[object]:
    """Without the row, which may move, or the code, which a file that has none gets afresh."""
    return [(one.answers, one.time, one.time_doubt, one.drawn) for one in submissions]


def _forget_problems(db: sqlite3.Connection, names: Iterable[str]) -> bool:
    files = set(names)
    rows = db.execute("SELECT id, message FROM problems").fetchall()
    old = [(id,) for id, message in rows if not files.isdisjoint(_origins(message))]
    db.executemany("DELETE FROM problems WHERE id = ?", old)
    return bool(old)


def _origins(place: str) -> Iterator[str]:
    """The names of the files, folders and zips that a place, or a message, may start with."""
    return (place[: end.start()] for end in _AFTER_A_NAME.finditer(place))
