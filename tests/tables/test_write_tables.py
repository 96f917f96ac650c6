from fractions import Fraction
from io import BytesIO
from zipfile import ZipFile

from stepmark.tables import csv_bytes, filled_in, parse_tables, unguarded, xlsx_bytes

TRAPS = ["=1+1", "-1/2", "@A1", "＝1", "{=1}", "007", "3/2", "#N/A", "http://example.org", "a\x01b"]


def test_in_csv_text_is_guarded_and_numbers_are_bare():
    data = csv_bytes([["-1/2", "=a,b", "示例", None, -1, Fraction(-1, 2), 0.1 + 0.2]])
    assert data == b"\xef\xbb\xbf" + "'-1/2,\"'=a,b\",示例,,-1,-0.5,0.3\r\n".encode()


def test_guards_come_off_again():
    (table,) = parse_tables(csv_bytes([[*TRAPS, "'twas"]]), "a.csv")
    assert list(map(unguarded, table.row(1))) == [*TRAPS, "'twas"]


def test_in_xlsx_text_stays_text():
    data = xlsx_bytes({"Marks": [TRAPS, ["<r>&</r>", Fraction(25, 2)]]})
    (table,) = parse_tables(data, "a.xlsx")
    assert (table.row(1), table.row(2)[:2]) == (TRAPS, ["<r>&</r> ", "12.5"])
    cells = ZipFile(BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in cells
    assert b"<v>12.5</v>" in cells


def test_a_filled_in_file_keeps_its_form_and_its_other_cells():
    before = "Name\tID\tHW\r\n  Points\t\t-\r\n-示例\t007\t\r\n"
    after = "Name\tID\tHW\tNote\r\n  Points\t\t-\t\r\n-示例\t007\t7.5\t'=1\r\n"
    (table,) = parse_tables(before.encode("utf-16"), "a.xls")
    cells = {(3, 2): Fraction(15, 2), (1, 3): "Note", (3, 3): "=1"}
    assert filled_in(table, cells).decode("utf-16") == after
