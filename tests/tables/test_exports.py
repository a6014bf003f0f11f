"""Files in the shapes that banks, survey tools, instruments and databases give them."""

import datetime
import io

import openpyxl
import pandas as pd
import pytest

from tests.tables.saving import read

ROWS = [(n, round(1.5 * n * n % 11 + 0.25, 2), ["yes", "no"][n % 2]) for n in range(1, 15)]
CLEAN = pd.DataFrame(ROWS, columns=["Record", "Level", "Passed"])
HEADER = "Record,Level,Passed\n"


def lines(form="{},{},{}"):
    return "".join(form.format(*row) + "\n" for row in ROWS)


RULE = "+--------+-------+--------+\n"
EXPORTS = {
    "bank": 'Description,,Amount\nOpening balance,,"1,000.00"\nCredits,,"500.00"\n\n' + HEADER + lines(),
    "questions below the names": HEADER + 'Record,How high?,Passed\n{"id":"a"},{"id":"b"},{"id":"c"}\n' + lines(),
    "names finished in a second row": "Record,Level,\n,,Passed\n" + lines(),
    "pandas with groups": ",Before,After\n,Level,Passed\nRecord,,\n" + lines(),
    "logger": "TOA5,1234,Station\n" + HEADER + "RN,Volts,flag\n" + lines(),
    "a second table": HEADER + lines() + "\nDay,Views\n1/1/24,3\n1/2/24,6\n1/3/24,9\n",
    "database": RULE + "| Record | Level | Passed |\n" + RULE + lines("| {} | {} | {} |") + RULE,
    "a small table above": "lat,long,height,zone\n52.5,13.4,38,GMT\n\n" + HEADER + lines(),
    "share prices": HEADER + "Ticker,AAPL,AAPL\nDate,,\n" + lines(),
    "a title with commas": "Sales, March, 2024\n" + HEADER + lines(),
    "a title with spaces": "Results of the trial\nRecord Level Passed\n" + lines("{} {} {}"),
    "a legend": HEADER + lines() + "\n\nSpecial value,,\n:,,\n",
    "doubled tabs": "Record\tLevel\tPassed\n" + lines("{}\t{}\t{}").replace("5\t4.75", "5\t\t4.75"),
    "spaces and a tab": "Record  Level\tPassed\n" + lines("{}   {}\t{}"),
    "apostrophes": HEADER + lines("'{},'{},{}"),
    "Fortran": "Record  Level  Passed\n" + lines("  {}  {}D+00  {}"),
    "round prices": "Record;Level;Passed\n" + lines("{},- €;%{};{}").replace(".", ","),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_the_clean_table(export):
    pd.testing.assert_frame_equal(read(EXPORTS[export]).frame, CLEAN)


def test_settings_above_two_columns():
    top = "[Header]\nInstrument\tUV-1800\nOperator\tKim\nDate\t2024-01-02\n[Data]\nRecord\tLevel\n"
    pd.testing.assert_frame_equal(read(top + lines("{}\t{}")).frame, CLEAN[["Record", "Level"]])


def test_a_gap_in_lined_up_columns_shifts_nothing():
    text = ("Record  Level   Passed\n" + lines("{:<8}{:<8}{}")).replace("5       4.75", "5           ")
    pd.testing.assert_frame_equal(read(text).frame, CLEAN.assign(Level=CLEAN["Level"].mask(CLEAN["Record"] == 5)))


def test_a_file_with_both_decimal_marks_settles_nothing():
    table = read("sum;rate;income\n20.000;8.90%;6.541,67\n19.200;12.12%;4.583,33\n")
    assert [question.columns for question in table.questions] == [("sum",)]


def test_no_break_spaces_are_spaces():
    assert read("n,town\n1,New\u00a0York\n2,New York\n").frame["town"].tolist() == ["New York"] * 2


def test_a_workbooks_durations_past_a_day():
    book = openpyxl.Workbook()
    for row in [["n", "took"], [1, datetime.timedelta(hours=2)], [2, datetime.timedelta(hours=26.5)]]:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    assert read(buffer.getvalue()).frame["took"].tolist() == [2, 26.5]


@pytest.mark.parametrize(
    "cell",
    [
        "13/1/2024 4 PM",
        "13/01/2024 4:00:00 p.m.",
        "Sat Jan 13 16:00:00 UTC 2024",
        "2024-01-13 16:00:00 EST",
        "13/Jan/2024:16:00:00 +0100",
        "13JAN2024:16:00:00",
        "20240113T160000",
        "2024 Jan 13 16:00",
        '"2024-01-13 16:00:00,000"',
    ],
)
def test_times_as_programs_write_them(cell):
    assert read(f"n,when\n1,{cell}\n2,{cell}\n").frame["when"][0] == pd.Timestamp("2024-01-13 16:00")
