import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest

import stepmark
from classroom import RIGHT, row, scores
from stepmark.grading.submission import Submission

PAST, FUTURE = 'deadline = "2001-01-01"\n', 'deadline = "2999-01-01"\n'
MARKS, SOLUTIONS = "release_marks = true\n", "release_solutions = true\n"
EXTENDED = '[extensions]\ns1 = "2999-01-01"\n'
ANSWERS = {f"q1.{name}": text for name, text in RIGHT.items()}


def test_online_and_file_submissions_meet_in_one_record(online):
    before = datetime.now().replace(microsecond=0)
    assert online.hand_in("s1", gap="0").location.endswith("/receipt")
    results = online.grade(row("s2"))
    assert scores(results) == {"s1": "13", "s2": "14"}
    assert before <= results.student["s1"].time <= datetime.now()
    number = re.search(r"Receipt number (\S+)", online.read(online.link("s1") + "receipt"))[1]
    assert number in online.read(online.teacher + "student?id=s1")


def test_a_draft_is_kept_blank_by_blank_and_counts_for_nothing(online):
    online.send("s1", "reading", {"q1.w": "6/4"})
    online.send("s1", "reading", {"q1.b": '"><i>'})
    page = online.client.get(online.link("s1")).text
    assert 'value="6/4"' in page and 'value="&#34;&gt;&lt;i&gt;"' in page
    assert "6/4" not in online.client.get(online.link("s2")).text
    assert scores(online.grade()) == {}


@pytest.mark.parametrize(
    ("answers", "told"),
    [
        (ANSWERS | {"q1.w": "1.5 or 2"}, "more than one answer"),
        (ANSWERS | {"q1.w": "9^9^9^9"}, "too large"),
        (ANSWERS | {"q1.w": " "}, "Not answered"),
        ({"anyway": ""}, "every blank is empty"),
    ],
)
def test_doubts_are_raised_before_an_attempt_is_spent(online, answers, told):
    response = online.send("s1", "hand-in", answers)
    assert told in response.text
    assert online.attempts("s1") == 0


def test_a_double_click_costs_one_attempt(online):
    online.rules("attempts = 1")
    address, form = online.link("s1") + "hand-in", {"code": online.served.key.sheet["s1"].code}
    with ThreadPoolExecutor(4) as pool:
        sent = pool.map(
            lambda _: online.app.test_client().post(address, data=form | ANSWERS), "1234"
        )
    assert [response.status_code for response in sent] == [303] * 4
    assert online.attempts("s1") == 1


@pytest.mark.parametrize(
    ("rules", "accepted"),
    [
        ("", 3),
        ("attempts = 2", 2),
        (FUTURE, 3),
        (PAST, 0),
        (PAST + "late_percent = 10", 1),
        (PAST + EXTENDED, 3),
        (MARKS, 1),
        (MARKS + "attempts = 2", 2),
        (SOLUTIONS, 0),
        (PAST + SOLUTIONS + "late_percent = 10", 0),
        (PAST + SOLUTIONS + EXTENDED, 1),
        ('reveal = "values"', 1),
        (FUTURE + 'reveal = "values"', 3),
    ],
)
def test_the_rules_say_how_many_of_three_attempts_count(online, rules, accepted):
    online.rules(rules)
    statuses = [online.hand_in("s1", gap=gap).status_code for gap in ("71", "72", "73")]
    assert statuses == [303] * accepted + [409] * (3 - accepted)
    assert online.attempts("s1") == accepted
    assert "Latest draft" in (work := online.read(online.teacher + "student?id=s1"))
    assert work.endswith("1n 73")


@pytest.mark.parametrize(
    ("rules", "student", "marks", "solution"),
    [
        ("", "s2", False, False),
        ('reveal = "solutions"', "s2", False, False),
        (MARKS, "s2", True, False),
        (MARKS + 'reveal = "solutions"', "s2", True, False),
        (SOLUTIONS, "s2", False, True),
        (MARKS + SOLUTIONS, "s2", True, True),
        (PAST + MARKS + SOLUTIONS + EXTENDED, "s1", False, False),
    ],
)
def test_marks_and_solutions_are_released_separately(online, rules, student, marks, solution):
    online.hand_in("s2", gap="0")
    online.rules(rules)
    seen = " ".join(online.read(online.link(student) + page) for page in ("", "receipt", "results"))
    assert ("13 / 14" in seen) == marks
    assert ("241 1350" in seen) == solution


def test_a_reading_is_the_same_whatever_the_key(serve):
    online = serve('[[question]]\nexercise = "normal-equations"\nform = "find-the-error"\n', 8)
    sheets = online.served.key.sheets
    assert len({str(sheet.questions[0].answers) for sheet in sheets}) > 1
    for typed in ("1,5", "1,500", "[1 2; 3 4]", "1 1/2", "x"):
        form = {f"q1.{name}": typed for name in sheets[0].questions[0].answers}
        assert len({online.send(sheet.student, "reading", form).text for sheet in sheets}) == 1


def test_there_is_no_receipt_unless_the_submission_is_on_record(online):
    with closing(sqlite3.connect(online.served.record.path)) as db:
        db.execute("CREATE TABLE promised (id)")  # The record's own tables cannot be made.
    attempt = Submission("s1", "", {}, "online")
    with pytest.raises(stepmark.InputError, match="check the disk"):
        online.served.record.hand_in(attempt)
    assert online.hand_in("s1").status_code == 503
    online.served.record.path.unlink()
    assert online.hand_in("s1").status_code == 303


def test_a_slip_in_the_rules_file_stops_nobody(online):
    online.rules("attempts = 1")
    online.hand_in("s1")
    online.rules("attempts = one")
    assert [online.hand_in(id, gap="0").status_code for id in ("s1", "s2")] == [409, 303]
    assert "rules.toml" in online.read(online.teacher)
    assert "rules.toml" not in online.read(online.link("s1"))


def test_the_server_follows_generate(serve, tmp_path):
    online = serve('[[question]]\nexercise = "fit-and-step"\n', 1)
    link, old_code = online.link("s1"), online.served.key.sheet["s1"].code
    online.send("s1", "reading", {"q1.w": "6/4"})
    roster = online.file({"id": "s1"}, {"id": "late"}, name="roster.csv")

    def generate(**options):
        assignment = tmp_path / "homework.toml"
        stepmark.generate(assignment, online.folder.root, roster=roster, formats=[], **options)

    generate(fresh=["s1"])
    assert online.hand_in("late").status_code == 303
    assert "late" in (online.folder.record / "links.csv").read_text(encoding="utf-8")
    assert "6/4" not in online.client.get(link).text
    stale = online.client.post(link + "hand-in", data={"code": old_code, **ANSWERS})
    assert (stale.status_code, online.attempts("s1")) == (409, 0)

    generate(reissue=True)
    assert online.client.get(link).status_code == 404
    assert online.hand_in("s1").status_code == 303
    assert "1 / 2 handed in" in online.read(online.teacher)


def test_the_sheet_starts_from_answers_that_came_in_a_file(online):
    online.grade(row("s1", w="17/11"))
    online.send("s1", "reading", {"q1.b": "19/13"})
    page = online.client.get(online.link("s1")).text
    assert 'value="17/11"' in page
    assert 'value="19/13"' in page
    assert "17/11" not in online.client.get(online.link("s2")).text
