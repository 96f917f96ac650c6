"""The record keeps what was handed in, whatever happens to a run."""

import errno
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import stepmark
from classroom import SAMPLE, Classroom, row, scores
from stepmark.course.key_file import read_key
from stepmark.grading.marks.results import mark_student
from stepmark.grading.record.store import Record
from stepmark.grading.rules import Rules
from stepmark.grading.submission import Submission


@pytest.fixture
def room(tmp_path, make_key):
    return Classroom(tmp_path, make_key(SAMPLE))


def test_a_full_disk_leaves_the_results_whole_and_loses_no_answer(room, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    room.grade(row("s1"))
    before = room.table("marks.csv"), room.page("s1")
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("stepmark.jobs.grade.write_feedback", full)
        room.grade(row("s2"))
    assert (room.table("marks.csv"), room.page("s1")) == before
    assert scores(room.grade()) == {"s1": "14", "s2": "14"}


def test_a_run_that_died_between_its_two_renames_is_finished_by_the_next(room):
    room.grade(row("s1"))
    (room.folder.results / "mine.txt").write_text("mine")
    room.folder.results.rename(room.folder.root / ".results.old")
    room.grade()
    assert (room.folder.results / "mine.txt").exists()
    assert not list(room.folder.root.glob(".results*"))


def test_a_process_that_dies_while_writing_leaves_the_record_as_it_was(room):
    room.grade(row("s1"))
    dies = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('DELETE FROM "
        "submissions'); db.execute('INSERT INTO promised VALUES (1, zeroblob(9e6))'); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", dies, Record(room.folder).path], check=False)
    assert scores(room.grade()) == {"s1": "14"}


def test_a_damaged_or_newer_record_is_refused(room):
    room.grade(row("s1"))
    path = Record(room.folder).path
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(stepmark.InputError, match="upgrade stepmark"):
        room.grade()
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(stepmark.InputError, match="damaged"):
        room.grade()


def test_attempts_hold_when_they_arrive_together(room):
    key, record = read_key(room.folder), Record(room.folder)
    attempt = Submission("s1", key.sheet["s1"].code, {"q1.w": "1.5"}, "web")
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda _: record.hand_in(attempt, attempts=3), range(16))) == 3
    assert mark_student(key, "s1", record.history("s1"), Rules()).score == 1
    assert mark_student(key, "s2", record.history("s2"), Rules()) is None
