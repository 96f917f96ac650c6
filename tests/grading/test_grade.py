import errno
import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from fractions import Fraction

import pytest

import stepmark
from classroom import RIGHT, SAMPLE, Classroom, row, scores, told
from small_class import KEY
from stepmark.course.key_file import read_key
from stepmark.errors import InputError
from stepmark.folder import Folder
from stepmark.grading.marks.counting import counted
from stepmark.grading.marks.results import mark_student
from stepmark.grading.record.history import Received
from stepmark.grading.record.store import Record
from stepmark.grading.rules import Rules, write_rules
from stepmark.grading.submission import Submission
from stepmark.marking.scores import shown
from stepmark.tables import read_table

MONDAY, TUESDAY = "2026-03-02 10:00", "2026-03-03 10:00"
SLIP = {"gap": "77"}


@pytest.fixture
def room(tmp_path, make_key):
    return Classroom(tmp_path, make_key(SAMPLE))


def test_json_has_exact_marks_and_lists_the_absent_apart(room, run):
    answers = room.file(row("s1", w="2/3", b="7/3", mse="14/27", grad_w="-17", gap="77"), row("x9"))
    done = run("grade", room.folder.root, answers, "--json")
    document = json.loads(done.stdout)
    (student,) = document["students"]
    assert (done.exit_code, student["student"], student["out_of"]) == (0, "s1", "14")
    assert student["score"] == "23/2"
    w, b = student["blanks"]["q1.w"], student["blanks"]["q1.b"]
    assert (w["status"], w["marks"], w["mistake"]) == ("wrong", "0", "upside_down")
    assert (b["status"], b["marks"], b["mistake"]) == ("carried", "1", None)
    assert "answers.csv row 3" in document["problems"][0]["message"]
    assert document["missing"] == ["s2", "s3"] == [r["student"] for r in room.table("missing.csv")]
    assert [r["student"] for r in room.table("marks.csv")] == ["s1"]


def test_the_same_file_twice_adds_nothing(room):
    room.grade(row("s1"), row("s2", **SLIP))
    before = room.files()
    assert told(room.grade(row("s1"), row("s2", **SLIP))) == ""
    assert told(room.grade()) == ""
    assert room.files() == before


@pytest.mark.parametrize(
    ("runs", "score", "said"),
    [
        ([("a", row("s1", **SLIP), row("s1"))], "14", "second submission"),
        ([("a", row("s1", TUESDAY), row("s1", MONDAY, **SLIP))], "14", "row 2 is later"),
        (
            [("a", row("s1", TUESDAY)), ("b", row("s1", MONDAY, **SLIP))],
            "14",
            "a.csv row 2 is later",
        ),
        ([("a", row("s1")), ("b", row("s1", **SLIP))], "13", "b.csv row 2 came last"),
        ([("a", row("s1", **SLIP)), ("b", row("s1")), ("a", row("s1", **SLIP))], "14", "second"),
        ([("a", row("s1", TUESDAY, **SLIP)), ("a", row("s1", MONDAY))], "14", "has changed"),
        ([("a", row("s1")), ("a", row("s1", **SLIP)), ("a", row("s1"))], "14", "has changed"),
        ([("a", row("s1", gap="")), ("a", row("s1"))], "14", ""),
        ([("a", row("s1")), ("a", row("s2"))], "14", ""),
        ([("a", row("s1", MONDAY)), ("a (1)", row("s1", MONDAY), row("s2", TUESDAY))], "14", ""),
        ([("a", row("s1")), ("b", row("s1", **dict.fromkeys(RIGHT, "")))], "14", "is empty"),
    ],
)
def test_which_submission_counts(room, runs, score, said):
    for name, *rows in runs:
        results = room.grade(*rows, name=f"{name}.csv")
    assert scores(results)["s1"] == score
    assert said in told(results) if said else not results.problems


def test_files_with_different_blanks_add_up(room):
    room.grade({"student": "s1", "q1.w": "2"}, name="a.csv")
    results = room.grade({"student": "s1", "q1.b": "-1/3"}, name="b.csv")
    assert results.student["s1"].blanks["q1.b"].verdict.status == "carried"
    assert "second" not in told(results)


def test_a_problem_stays_listed_until_its_file_is_given_again(room):
    room.grade(row("x9"), row("s1"))
    room.grade(row("s2"), name="late.csv")
    assert [(r["run"], "x9" in r["problem"]) for r in room.table("problems.csv")] == [
        ("earlier", True)
    ]
    room.grade(row("s3"), row("s1"))
    assert room.table("problems.csv") == []


@pytest.mark.parametrize("name", ["第一次\u3000作业.csv", "at 9.41\u202fAM.csv"])
def test_a_file_with_a_wide_or_narrow_space_in_its_name_is_known_again(room, name):
    room.grade(row("x9"), row("s1"), name=name)
    room.grade(row("s2"), row("s1"), name=name)
    assert room.table("problems.csv") == []
    assert scores(room.grade(withdraw=[name])) == {}


def test_one_students_many_hand_ins_are_not_each_compared_with_every_other():
    compared = []

    class Moment(datetime):
        __hash__ = datetime.__hash__

        def __eq__(self, other):
            compared.append(other)
            return super().__eq__(other)

    sheet = KEY.sheets[0]
    received = [
        Received(Submission("007", sheet.code, {"q1.w": str(n)}, "a.csv", Moment(n, 1, 1)), 1)
        for n in range(1, 301)
    ]
    assert counted(KEY, sheet, received).answers == {"q1.w": "300"}
    assert len(compared) < 10 * len(received)


@pytest.mark.parametrize(("written", "hour"), [("2026 March 2 5pm", 17), ("2026 March 2", 23)])
def test_a_deadline_that_names_its_month_keeps_its_hour(room, written, hour):
    room.rules(f'deadline = "{written}"')
    assert room.grade().rules.deadline.hour == hour


@pytest.mark.parametrize("time", ["23:59 AoE", "5:00 pm CST", "18:00 GMT+8"])
def test_a_deadline_in_a_named_zone_is_refused(room, time):
    room.rules(f'deadline = "2026-03-02 {time}"')
    with pytest.raises(InputError, match="names a time zone"):
        room.grade()


def test_a_withdrawn_file_leaves_nothing_stale(room):
    room.grade(row("s1"), pdf=True)
    room.grade(row("s2"), name="late.csv")
    (room.folder.results / "my notes.txt").write_text("mine")
    assert scores(room.grade(withdraw=["answers.csv"], pdf=False)) == {"s2": "14"}
    assert [path.name for path in room.folder.results.glob("feedback/*")] == ["s2.html"]
    assert (room.folder.results / "my notes.txt").read_text() == "mine"


@pytest.mark.parametrize("graded_before", [True, False])
def test_answers_to_a_replaced_sheet_are_not_marked_against_the_fresh_one(
    tmp_path, make_key, graded_before
):
    room = Classroom(tmp_path, make_key(students=1))
    old = room.right("s1")
    if graded_before:
        room.grade(old)
    (tmp_path / "roster.csv").write_text("id,name\ns1,Sample student 1\n")
    stepmark.generate(
        tmp_path / "homework.toml",
        room.folder.root,
        roster=tmp_path / "roster.csv",
        formats=["html"],
        fresh=["s1"],
    )
    results = room.grade(old, name="again.csv")
    assert scores(results) == {}
    assert "was replaced" in told(results)
    assert scores(room.grade(room.right("s1"), name="fresh.csv")) == {"s1": "14"}


@pytest.mark.parametrize("fault", ["no student column", "rules", "withdraw", "no such file"])
def test_unusable_input_changes_nothing(room, run, fault):
    room.grade(row("s1"))
    words = [room.file(row("s2"), name="b.csv"), "--pdf"]
    if fault == "rules":
        room.rules("dedline = 2026-03-02")
    elif fault == "withdraw":
        words += ["--withdraw", "answers.csv", "--withdraw", "nothing.csv"]
    elif fault == "no such file":
        words += [room.desk / "gone.csv"]
    else:
        room.file({"q1.w": "1"}, name="b.csv")
    before = room.files()
    assert run("grade", room.folder.root, *words).exit_code == 2
    assert room.files() == before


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


def test_a_folder_with_no_key_is_not_created(tmp_path, run):
    assert run("grade", tmp_path / "nowhere").exit_code == 2
    assert not Folder(tmp_path / "nowhere").root.exists()


@pytest.mark.parametrize(
    ("rules", "times", "score"),
    [
        ("", ["2026-03-02 23:59:59"], "14"),
        ("", ["2026-03-03 00:00"], "63/5"),
        ("", [None], "14"),
        ("", [MONDAY, TUESDAY], "14"),
        ("late_percent_per_day = 20", ["2026-03-04 00:01"], "7"),
        ("late_percent_per_day = 20", ["2026-04-20 00:01"], "0"),
        ('[extensions]\ns1 = "2026-03-03 10:00"', [TUESDAY], "14"),
        ('[extensions]\ns1 = "2026/3/3"', [TUESDAY], "14"),
        ('[extensions]\ns1 = "2026年3月3日 9:59"', [TUESDAY], "63/5"),
        ("[extensions]\ns2 = 2026-03-09", [TUESDAY], "63/5"),
        ("[handed_in]\ns1 = 2026-03-03T09:00:00", [None], "63/5"),
    ],
)
def test_late_work(room, rules, times, score):
    room.rules(f'deadline = 2026-03-02\nlate_percent = "10%"\n{rules}')
    assert scores(room.grade(*(row("s1", time) for time in times))) == {"s1": score}


def test_a_time_in_doubt_costs_nothing_and_is_reported(room):
    room.rules("deadline = 2026-01-31\nlate_percent = 10")
    results = room.grade(row("s1", "3/2/2026 10:00"))
    assert scores(results) == {"s1": "14"}
    assert "seems late, at 2026-03-02 10:00 (" in told(results)


def test_a_penalty_shows_in_every_file(room):
    room.rules("deadline = 2026-03-02\nlate_percent = 10")
    room.grade(row("s1", TUESDAY))
    (marks,) = room.table("marks.csv")
    assert (marks["score"], marks["earned"], marks["late_penalty"]) == ("12.6", "14", "1.4")
    assert read_table(room.folder.results / "marks.xlsx").rows[1] == list(marks.values())
    assert "12.6 / 14" in room.words("s1")
    assert "Penalty: 1.4" in room.words("s1")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("dedline = 2026-03-02", "did you mean 'deadline'"),
        ('deadline = "3/2/2026"', "cannot read the time"),
        ("late_percent = 110", "0 to 100"),
        ("[extensions]\ns11 = 2026-03-02", "unknown student 's11'"),
        ('reveal = "solution"', "did you mean 'solutions'"),
        ("[handed_in]\ndeadline = 2026-03-02", "move it to the top"),
        ("attempts = 0", "attempts"),
        ("extensions = 3", "extensions"),
    ],
)
def test_a_bad_rule_is_explained(room, rules, message):
    room.rules(rules)
    with pytest.raises(stepmark.InputError, match=message):
        room.grade()


def test_a_rules_choice_is_read_in_any_letter_case(room):
    room.rules('reveal = "Values"')
    assert room.grade().rules.reveal == "values"


def test_setting_a_rule_keeps_the_rest_of_the_file(room):
    room.rules("# Agreed in class.\nlate_percent = 2.5\n[extensions]\ns1 = 2026-03-09\n")
    key = read_key(room.folder)
    write_rules(room.folder, key, {"attempts": 2})
    rules = room.grade().rules
    assert (rules.attempts, rules.late_percent, list(rules.extensions)) == (2, "5/2", ["s1"])
    assert "# Agreed in class." in (room.folder.record / "rules.toml").read_text()


@pytest.mark.parametrize(
    ("marks", "out_of", "text"),
    [
        ("25/2", "14", "12.5"),
        ("1/8", "1", "0.13"),
        ("13999/1000", "14", "13.99"),
        ("100", "100", "100"),
        ("1/3", "1/3", "0.33"),
        ("33/100", "1/3", "0.32"),
        ("0", "1/1000", "0"),
    ],
)
def test_marks_are_never_rounded_up_to_full(marks, out_of, text):
    assert str(shown(Fraction(marks), Fraction(out_of))) == text


def test_ten_tenths_make_exactly_one(tmp_path, make_key):
    asked = list(RIGHT)[:10]
    room = Classroom(tmp_path, make_key(f"{SAMPLE}marks = 1\nask = {asked}\n"))
    assert scores(room.grade(room.right("s1"))) == {"s1": "1"}
    assert room.table("marks.csv")[0]["percent"] == "100"
