"""Another assignment's table, with the same students and blanks, is given by mistake."""

import pytest

import stepmark
from classroom import Classroom, scores, told
from stepmark.course.key_file import read_key

MONDAY, NEXT_WEEK = "2026-03-02 10:00", "2026-03-09 10:00"
PRESENT = ("s1", "s2", "s3")
FULL_MARKS = dict.fromkeys(PRESENT, "14")


@pytest.fixture
def room(tmp_path, make_key):
    return Classroom(tmp_path, make_key(students=6))


@pytest.fixture
def foreign(tmp_path, make_key):
    """Everyone's right answers to the same exercise, on other numbers."""
    key = make_key('[[question]]\nid = "other"\nexercise = "fit-and-step"', students=6)
    answers = {sheet.student: sheet.questions[0].answers for sheet in key.sheets}
    return [
        {"student": student, **{f"q1.{name}": text for name, text in own.items()}}
        for student, own in answers.items()
    ]


def at(time, rows):
    return [{"Timestamp": time, **row} for row in rows]


@pytest.mark.parametrize("name", ["other.csv", "answers.csv"])
def test_it_displaces_nobody_and_marks_no_absentee(room, foreign, name):
    room.grade(*map(room.right, PRESENT))
    for _ in range(2):
        results = room.grade(*foreign, name=name)
        assert scores(results) == FULL_MARKS
        assert told(results).startswith(f"{name}: not graded, since it seems to be from another")
    assert scores(room.grade()) == FULL_MARKS
    assert [row["run"] for row in room.table("problems.csv")] == ["earlier"]


def test_several_weeks_downloads_in_one_run(room, foreign):
    ours = room.file(*map(room.right, PRESENT))
    others = [room.file(*foreign, name=name) for name in ("b.csv", "c.csv")]
    assert scores(stepmark.grade(room.folder.root, [ours, *others]).results) == FULL_MARKS


def test_one_that_came_first_is_doubted_and_its_later_times_do_not_win(room, foreign):
    results = room.grade(*at(NEXT_WEEK, foreign), name="other.csv")
    assert len(results.students) == 6
    assert told(results).startswith("other.csv: graded, but few of its answers are right")
    assert scores(room.grade(*at(MONDAY, map(room.right, PRESENT)))) == FULL_MARKS


@pytest.mark.parametrize("how", ["sheet codes", "withdrawing", "one student", "among right rows"])
def test_a_bad_second_try_still_counts(room, foreign, how):
    room.grade(*map(room.right, PRESENT))
    sheets = read_key(room.folder).sheet
    rows = {
        "sheet codes": [row | {"code": sheets[row["student"]].code} for row in foreign],
        "withdrawing": foreign,
        "one student": foreign[:1],
        "among right rows": [*foreign[:2], *map(room.right, ("s4", "s5", "s6"))],
    }[how]
    withdrawn = ["answers.csv"] if how == "withdrawing" else []
    results = room.grade(*rows, name="again.csv", withdraw=withdrawn)
    assert results.student["s1"].blanks["q1.gap"].typed == foreign[0]["q1.gap"]


def test_a_class_that_gives_up_or_slips_is_marked_on_its_last_try(room):
    room.grade(*map(room.right, PRESENT))
    slips = [room.right(student) | {"q1.gap": "77"} for student in PRESENT]
    assert scores(room.grade(*slips, name="b.csv")) == dict.fromkeys(PRESENT, "13")
    fillers = [dict.fromkeys(row, "777") | {"student": row["student"]} for row in slips]
    assert scores(room.grade(*fillers, name="c.csv")) == dict.fromkeys(PRESENT, "0")


def test_poor_first_tries_stay_for_those_who_send_no_second(room, foreign):
    room.grade(*foreign, name="first.csv")
    results = room.grade(*map(room.right, PRESENT))
    assert (len(results.students), scores(results)["s1"]) == (6, "14")
