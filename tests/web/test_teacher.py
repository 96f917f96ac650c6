import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from pypdfium2 import PdfDocument

from classroom import row, scores
from serving import links_in
from stepmark.web import markbook


def first_case(online):
    return re.search(
        r'name="case" value="(\w+)"', online.client.get(online.teacher + "review").text
    )[1]


@pytest.mark.parametrize(
    ("decision", "score"),
    [({"marks": "1"}, "14"), ({"marks": "1/2"}, "27/2"), ({"meant": "241/1350"}, "14"), ({}, "13")],
)
def test_one_decision_settles_like_answers_from_any_source(online, decision, score):
    online.hand_in("s1", gap="1 or 2")
    online.grade(row("s2", gap="1 or 2"))
    online.client.post(online.teacher + "review", data={"case": first_case(online), **decision})
    assert scores(online.grade()) == {"s1": score, "s2": score}


def test_a_decision_in_the_review_file_reaches_the_student_online(online):
    online.hand_in("s1", gap="1 or 2")
    online.grade()
    online.save_review(online.review()[0] | {"marks": "1", "comment": "<b>Fine</b>"})
    online.grade()
    online.client.post(online.teacher + "rules", data={"release_marks": "true"})
    seen = online.read(online.link("s1") + "results")
    assert "14 / 14" in seen and "<b>Fine</b>" in seen


def test_an_answer_that_the_teacher_has_not_seen_is_not_decided(online):
    online.hand_in("s1", gap="1 or 2")
    case, code = first_case(online), online.served.key.sheet["s1"].code
    online.hand_in("s1", gap="3 or 4")
    form = {"case": case, "seen": f"{code} 1", "blank": "q1.gap", "marks": "1"}
    for page in ("review", "student/decide?id=s1"):
        assert online.client.post(online.teacher + page, data=form).status_code == 409
    assert scores(online.grade()) == {"s1": "13"}
    online.client.post(online.teacher + "student/decide?id=s1", data=form | {"seen": f"{code} 2"})
    assert scores(online.grade()) == {"s1": "14"}


def test_rules_set_on_the_page_are_the_rules_that_grade_uses(online):
    form = {"deadline": "2001-03-02T18:30", "attempts": "2", "late_percent": "50"}
    online.client.post(online.teacher + "rules", data=form)
    online.client.post(
        online.teacher + "student/extend?id=s2", data={"deadline": "2999-01-01T09:00"}
    )
    online.client.post(online.teacher + "rules", data={"release_marks": "true"})
    online.hand_in("s1")
    online.hand_in("s2")
    results = online.grade()
    assert scores(results) == {"s1": "7", "s2": "14"}
    assert (str(results.rules.deadline), results.rules.attempts) == ("2001-03-02 18:30:00", 2)
    online.client.post(online.teacher + "rules", data=dict.fromkeys(form, ""))
    assert scores(online.grade()) == {"s1": "14", "s2": "14"}


@pytest.mark.parametrize(
    "form", [{"attempts": "0"}, {"attempts": "two"}, {"deadline": "soon"}, {"late_percent": "101"}]
)
def test_a_bad_rule_is_named_and_changes_nothing(online, form):
    before = online.files()
    response = online.client.post(online.teacher + "rules", data=form)
    assert response.status_code == 400 and next(iter(form)) in response.text
    assert online.files() == before


def test_an_extension_never_overwrites_one_with_a_slip_in_it(online):
    online.rules('[extensions]\ns1 = "next week"')
    response = online.client.post(online.teacher + "student/extend?id=s2", data={"deadline": ""})
    assert response.status_code == 400
    assert "next week" in (online.folder.record / "rules.toml").read_text(encoding="utf-8")


def test_the_pages_follow_every_change_and_mark_only_who_it_touches(online, monkeypatch):
    mark_class, marked = markbook.mark_class, []

    def seen():
        marked.clear()
        results, graded = online.served.results(), online.grade()
        assert (results.students, results.missing) == (graded.students, graded.missing)
        assert results.problems == graded.problems
        return scores(results), marked

    def watched(key, *rest):
        marked.extend(key.sheet)
        return mark_class(key, *rest)

    monkeypatch.setattr(markbook, "mark_class", watched)
    online.grade(row("s2", gap="0"), row("s3"))
    assert seen() == ({"s2": "13", "s3": "14"}, ["s2", "s3"])
    online.hand_in("s1", gap="0")
    online.hand_in("s2")
    assert seen() == ({"s1": "13", "s2": "14", "s3": "14"}, ["s1", "s2"])
    form = {"seen": f"{online.served.key.sheet['s1'].code} 1", "blank": "q1.gap", "marks": "1/2"}
    online.client.post(online.teacher + "student/decide?id=s1", data=form)
    assert seen() == ({"s1": "27/2", "s2": "14", "s3": "14"}, ["s1"])
    online.grade(withdraw=["answers.csv"])
    assert seen() == ({"s1": "27/2", "s2": "14"}, ["s2", "s3"])
    online.rules('deadline = "2001-01-01"\nlate_percent = 50')
    assert seen() == ({"s1": "27/4", "s2": "7"}, ["s1", "s2"])


def test_a_new_link_replaces_the_old_and_keeps_the_draft(online):
    old, others = online.link("s1"), online.link("s2")
    online.send("s1", "reading", {"q1.w": "6/4"})
    online.client.post(online.teacher + "student/renew?id=s1")
    links = links_in(online.folder)
    assert online.client.get(old).status_code == 404
    assert 'value="6/4"' in online.client.get(links["s1"]).text
    assert links["s2"] == others
    own = online.client.post(online.teacher + "renew").location
    assert [online.client.get(link).status_code for link in (online.teacher, own)] == [404, 200]


def test_downloads_are_up_to_date(online):
    def download(name):
        return online.client.get(f"{online.teacher}files/{name}").data

    assert online.client.get(online.teacher + "report").status_code == 200
    assert b"s1" not in download("marks.csv")
    online.hand_in("s1", w="2/3")
    assert b"s1,Sample student 1," in download("marks.csv")
    assert "upside down" in online.read(online.teacher + "report")
    assert "feedback/s1.html" in ZipFile(BytesIO(download("results.zip"))).namelist()
    assert "moodle.xml" in ZipFile(BytesIO(download("export/moodle"))).namelist()
    assert online.link("s3").encode() in download("links.csv")
    text = PdfDocument(download("sheet.pdf?id=s2"))[0].get_textpage().get_text_range()
    assert "Sample student 2" in text and "Scan to answer online" in text
    assert not online.folder.handouts.exists()


def test_a_gradebook_is_filled_in_from_the_downloads_page(online):
    def send(**form):
        form["format"] = "canvas-gradebook"
        return online.client.post(online.teacher + "files/return", data=form)

    online.hand_in("s1", gap="0")
    assert "Canvas gradebook" in online.read(online.teacher + "files/")
    download = b"Student,ID,SIS User ID,HW (8)\nPoints Possible,,,28\nOne,5501,s1,\n"
    made = ZipFile(BytesIO(send(using=(BytesIO(download), "../grades.csv")).data))
    assert b"One,5501,s1,26" in made.read("canvas-gradebook.csv")
    assert send().status_code == 400
