import pytest

from stepmark.course.roster import Student, read_roster
from stepmark.errors import InputError
from stepmark.tables import xlsx_bytes

ONE = Student("007", "Sample One")


@pytest.fixture
def roster(tmp_path):
    def read(*lines, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes("\n".join(lines).encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Sample One",
        "\ufeffid,name\r\n007,Sample One\r\n",
        "Name;Student_ID\n Sample\xa0 One ; 007 \n;\n",
        'student,name\n="007",Sample One',
        "id,name,\n---,---,\n007,Sample One\x00,a note",
        "Student,ID\nSample One,'007",
        "ID,Student number,First name,Surname\n1,007,Sample,One",
        "Class list\nStudent ID,in order\n\nid,name,email\n007,Sample One,\nTotal,1\nSigned:,",
        "id,name\n007,Sample One\nid,name\nPrinted by the registry on Monday",
    ],
)
def test_plain_lists(roster, text):
    assert roster(text) == [ONE]


def test_ids_are_text(roster):
    assert [one.id for one in roster("id\n007\n7\n1e5\nA:1")] == ["007", "7", "1e5", "A:1"]


def test_languages(roster):
    students = roster("id,language\na,zh-CN\nb,English\nc,\nd,中文")
    assert [one.language for one in students] == ["zh", "en", None, "zh"]


def test_moodle_participants(roster):
    header = "First name,Last name,ID number,Email address,Groups"
    assert roster(header, "Sample,One,007,a@example.edu,", "二,示例,,b@example.edu,") == [
        Student("007", "Sample One", "a@example.edu"),
        Student("b@example.edu", "示例二", "b@example.edu"),
    ]


@pytest.mark.parametrize(
    "header", ["Identifier,Full name,Email address,Grade", "识别码,全名,电子邮件地址,成绩"]
)
def test_moodle_grading_worksheet(roster, header):
    assert roster(header, "Participant 4711,Sample One,a@example.edu,", "Participant 4712,,,") == [
        Student("a@example.edu", "Sample One", "a@example.edu", aliases={"moodle": "4711"}),
        Student("4712", aliases={"moodle": "4712"}),
    ]


def test_canvas_gradebook(roster):
    lines = [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (812)",
        ",,,,,Manual Posting",
        "    Points Possible,,,,,10.00",
        '"One, Sample",5501,007,one,Maths,7.50',
        '"Two, Sample",5502,,two,Maths,',
        '"Student, Test",5599,,9f3c1a,Maths,',
    ]
    assert roster(*lines) == [
        Student("007", "One, Sample", aliases={"canvas": "5501", "login": "one"}),
        Student("two", "Two, Sample", aliases={"canvas": "5502", "login": "two"}),
    ]


def test_blackboard_gradebook(roster):
    header = '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"HW1 [Total Pts: 10] |123"'
    students = roster(header, '"One"\t"Sample"\t"one"\t"007"\t""', encoding="utf-16")
    assert students == [Student("007", "Sample One", aliases={"login": "one"})]


def test_a_chinese_registry_list(roster):
    lines = [
        "示例大学学生名单,,,",
        "课程：线性回归,,教师：,",
        "序号,学号,姓\u3000名,班级",
        "1,2026001,示例一,一班",
        "2,2026002,示例一,一班",
        "合计,2人,,",
        "共 2 人,,,",
        ",任课教师签名：,日期：,",
    ]
    students = roster(*lines, encoding="gb18030")
    assert students == [Student("2026001", "示例一"), Student("2026002", "示例一")]


def test_a_worksheet_for_each_class(tmp_path):
    first, second = [["id", "name"], [1, "A"]], [["id", "name"], [2, "B"]]
    data = xlsx_bytes({"Notes": [["Read me"]], "A": first, "B": second, "All": first + second[1:]})
    (tmp_path / "roster.xlsx").write_bytes(data)
    assert read_roster(tmp_path / "roster.xlsx") == [Student("1", "A"), Student("2", "B")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\ns1,A\n\ns1,B", "row 4: the id 's1' is also in roster.csv row 2"),
        ("id,name\ns1,A\nS1,B", "row 3: .* row 2 .* letter case"),
        ("id,name\ns1,A\n,B", "row 3: 'B' has no id"),
        ("id,name\n2.02601E+11,A", "row 2: a spreadsheet has rounded the id"),
        ("id,name\n" + "9" * 101, "row 2: an id has at most 100"),
        ("id,name\ns1,One, Sample", "row 2: has more cells than the header"),
        ("id,language\ns1,fr", "row 2: unknown language 'fr'"),
        ("学号,姓名,学号,姓名\n1,甲,2,乙", "row 1: two columns are headed '学号'"),
        ("序号,姓名\n1,示例", "no column of student ids"),
        ("id,name\n", "no students"),
        ("", "is empty"),
    ],
)
def test_a_roster_that_cannot_be_used(roster, text, message):
    with pytest.raises(InputError, match=message):
        roster(text)
