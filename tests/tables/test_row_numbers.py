import io

import pandas as pd
import pytest

import cvcore
from cvcore.export.sheets import to_csv
from cvcore.tables import table_from_frame
from tests.tables.saving import read, workbook


@pytest.mark.parametrize("count", [40, 900])
def test_a_row_is_numbered_by_its_line(count):
    lines = ["Title", "", "line,y", *(f"{line},{line % 3}" for line in range(4, count))]
    lines[20] = ""
    table = read("\n".join(lines))
    assert table.row_numbers.tolist() == table.frame["line"].tolist()
    assert table.frame.index.tolist() == list(range(count - 5))


def test_a_sheet_counts_its_empty_rows():
    rows = [[None], ["x", "y"], [1, 2], [None], [3, 5], [4, 1]]
    assert read(workbook({"Data": rows})).row_numbers.tolist() == [3, 5, 6]


def test_a_dataframe_counts_from_one():
    table = table_from_frame(pd.DataFrame({"x": [5, 6]}, index=["b", "a"]))
    assert table.row_numbers.to_dict() == {"b": 1, "a": 2}


def test_exported_predictions_point_at_their_lines():
    table = read("Title\n\nx,y\n" + "".join(f"{line * 7 % 11},{line + 0.5}\n" for line in range(4, 44)))
    result = cvcore.evaluate(cvcore.define_problem(table, "y"), ["ridge"])
    exported = pd.read_csv(io.BytesIO(to_csv(result, "predictions")))
    assert (exported.row + 0.5 == exported.actual).all()
