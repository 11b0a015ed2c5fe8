"""Workbooks: sheets, formulas, formats, and files that claim more than they hold."""

import datetime
import io
import re
import zipfile

import openpyxl
import pytest

from bayesinv import read_counts

pytestmark = pytest.mark.filterwarnings("error")

TABLE = [["side", "count"], ["H", 7], ["T", 3]]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def edited(data, pattern, replacement):
    """The workbook with a change to the XML of its first sheet."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", 8) as new:
        for name in old.namelist():
            part = old.read(name)
            if name == SHEET:
                part, times = re.subn(pattern, lambda _: replacement, part)
                assert times == 1
            new.writestr(name, part)
    return file.getvalue()


def test_a_form_export_with_dates_and_booleans():
    when = datetime.datetime(2026, 10, 5, 9, 0)
    rows = [["When", "Name", "Same side?"], [when, "Al", False], [when, "Bo", True], [when, "Cy"]]
    reading = read_counts(workbook(Form=[*rows, [when, "Di", True]]))
    assert (reading.labels, reading.counts) == (("True", "False"), (2, 1))
    assert "Left out 1 with no answer." in reading.notes


def test_several_sheets_with_data_must_be_told_apart():
    data = workbook(About=[["Made in class"]], Monday=TABLE, Tuesday=[["Coin"], ["T"], ["T"]])
    with pytest.raises(ValueError, match="'Monday', 'Tuesday'.*column='Monday!'"):
        read_counts(data)
    assert read_counts(data, column="Monday!").counts == (7, 3)
    assert read_counts(data, column="tuesday!Coin").counts == (0, 2)
    assert read_counts(data, column="Tuesday!Coin, 1:2").counts == (0, 1)
    with pytest.raises(ValueError, match="Several sheets.*column='Monday!'"):
        read_counts(data, column="Friday!")


def test_notes_and_hidden_sheets_are_left_out():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    reading = read_counts(workbook(hide, About=[["Made in class"]], Old=TABLE, New=TABLE[:2]))
    assert reading.counts == (7, 0)
    assert "Read the sheet 'New'." in reading.notes


def test_a_formula_counts_only_if_its_value_was_saved():
    data = workbook(Sheet=[*TABLE[:2], ["T", "=10-B2"]])
    with pytest.raises(ValueError, match="formula on line 3 has no saved value"):
        read_counts(data)
    assert read_counts(edited(data, rb"<v ?/>|<v></v>", b"<v>3</v>")).counts == (7, 3)


def test_formulas_that_are_not_needed_need_no_value():
    rows = [["Name", "Heads", "Tails", "Total"], ["Al", 6, 4, "=B2+C2"], ["Bo", 3, 7, "=B3+C3"]]
    assert read_counts(workbook(Sheet=[*rows, ["Total", "=B2+B3", "=C2+C3"]])).counts == (9, 11)


def test_cells_formatted_as_percentages_are_not_counts():
    def percent(book):
        for cell in book["Sheet"]["B"]:
            cell.number_format = "0%"

    with pytest.raises(ValueError, match="'100%' on line 2 is a percentage"):
        read_counts(workbook(percent, Sheet=[["side", "seen"], ["H", 1], ["T", 0]]))


@pytest.mark.parametrize("claim", [b"A1:XFD1048576", b"A1"])
def test_the_size_that_a_sheet_claims_is_ignored(claim):
    assert read_counts(edited(workbook(Sheet=TABLE), rb"A1:B3", claim)).counts == (7, 3)


@pytest.mark.parametrize(
    "rows",
    [
        b'<row r="2000000000"><c><v>1</v></c></row>',
        b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (i, i) for i in range(4, 9999)),
    ],
    ids=["far down", "far right"],
)
def test_a_small_file_cannot_take_long(rows):
    with pytest.raises(ValueError, match="very far"):
        read_counts(edited(workbook(Sheet=TABLE), rb"(?=</sheetData>)", rows))


def test_the_limit_holds_for_the_unpacked_workbook():
    data = edited(workbook(Sheet=TABLE), rb"(?=</sheetData>)", b" " * 50_000_000)
    assert len(data) < 100_000
    with pytest.raises(ValueError, match="unpacked workbook is over the limit of 50 MB"):
        read_counts(data)


def test_damaged_and_empty_workbooks():
    with pytest.raises(ValueError, match="damaged"):
        read_counts(workbook(Sheet=TABLE)[:-200])
    with pytest.raises(ValueError, match="damaged"):
        read_counts(edited(workbook(Sheet=TABLE), rb"</sheetData>", b""))
    with pytest.raises(ValueError, match="workbook is empty"):
        read_counts(workbook(Sheet=[]))
