import io
import zipfile

import openpyxl
import pytest

from cvcore.errors import InputError
from tests.tables.saving import read, workbook

ROWS = [["x", "y"], *([n, n * n % 7] for n in range(50))]


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zip_of(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("cell", "place"), [("A1000000", "row 1,000,000"), ("XFD3", "column XFD"), ("XFD999", "row 999")]
)
def test_a_stray_cell_is_left_out(cell, place):
    book = book_of(Data=ROWS)
    book["Data"][cell] = 5
    table = read(saved(book))
    assert table.frame.to_numpy().tolist() == ROWS[1:]
    assert place in table.notes[0]


def test_a_stray_cell_in_an_old_workbook():
    table = read(workbook({"Data": [*ROWS, *[[]] * 500, [5]]}, "xlwt"))
    assert table.frame.to_numpy().tolist() == ROWS[1:]


def test_a_stray_cell_on_another_sheet_does_no_harm():
    book = book_of(Notes=[["Ask Kim"]], Data=ROWS)
    book["Notes"]["XFD1048576"] = "x"
    assert read(saved(book)).frame.shape == (50, 2)


def test_formulas_without_results_have_a_remedy():
    table = read(saved(book_of(Data=[["x", "y", "twice"], *([*row, "=A2*2"] for row in ROWS[1:])])))
    assert "50 formulas, starting in cell C2" in table.notes[0] and "save it" in table.notes[0]
    with pytest.raises(InputError, match="have them calculated"):
        read(saved(book_of(Data=[["x"], ["=1+1"], ["=2+2"]])))


def test_a_hidden_sheet_is_named():
    book = book_of(Summary=ROWS[:4], Raw=ROWS)
    book["Raw"].sheet_state = "hidden"
    assert "hidden sheet “Raw” holds more data" in read(saved(book)).notes[0]
    assert len(read(saved(book), sheet="Raw").frame) == 50


def test_the_files_of_a_zip_are_offered_as_sheets():
    content = zip_of(
        {
            "codes.csv": "code,meaning\n1,low\n2,high\n",
            "study/data.csv": "".join(f"{x},{y}\n" for x, y in ROWS),
            "README.txt": "Long words. " * 500,
        }
    )
    table = read(content)
    assert (table.reading.sheet, table.frame.shape) == ("study/data.csv", (50, 2))
    assert table.reading.sheets == ("codes.csv", "study/data.csv", "README.txt")
    assert list(read(content, sheet="codes.csv").frame) == ["code", "meaning"]
    with pytest.raises(InputError, match="has no file"):
        read(content, sheet="other.csv")


def test_the_sheets_of_a_zipped_workbook_are_offered_too():
    content = zip_of({"book.xlsx": saved(book_of(Data=ROWS, Old=ROWS[:9])), "codes.csv": "a\n1\n"})
    assert read(content).reading.sheets == ("book.xlsx/Data", "book.xlsx/Old", "codes.csv")
    assert len(read(content, sheet="book.xlsx/Old").frame) == 8


@pytest.mark.parametrize("sheet", ["R&D", "Other"])
def test_a_far_cell_in_an_open_document_is_left_out(sheet):
    rows = [["x", "y"], *([n, n * n] for n in range(20))]
    original = zipfile.ZipFile(io.BytesIO(workbook({"R&D": rows, "Other": rows[:8]}, "odf")))
    far = (
        b'<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row><table:table-row>'
        b'<table:table-cell table:number-columns-repeated="1000"/>'
        b'<table:table-cell office:value-type="string"><text:p>oops</text:p></table:table-cell></table:table-row>'
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in original.namelist():
            split = bytes.partition if sheet == "R&D" else bytes.rpartition
            before, end, after = split(original.read(name), b"</table:table>")
            archive.writestr(name, before + far * bool(end) + end + after)
    table = read(buffer.getvalue(), sheet="R&D")
    assert table.frame.to_numpy().tolist() == rows[1:]
    assert any("row 900,022 and column ALM" in note for note in table.notes) == (sheet == "R&D")
