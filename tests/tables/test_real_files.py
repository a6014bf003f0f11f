import gzip
import io
import json

import pandas as pd
import pytest

from cvcore.tables import read_table
from cvcore.tables.pandas_call import pandas_call
from tests.tables.saving import read, workbook


def test_real_files_read_as_expected(real_files, subtests):
    for name, expected in json.loads((real_files / "expected.json").read_text()).items():
        with subtests.test(name):
            check(read_table(real_files / name), expected)


def check(table, expected):
    frame = table.frame

    def column(label):
        return frame.iloc[:, label] if isinstance(label, int) else frame[label.strip()]

    assert frame.shape == (expected["rows"], expected["columns"])
    assert table.has_header == expected.get("header", True)
    assert table.reading.sheet == expected.get("sheet", table.reading.sheet)
    assert all(column(label).dtype.kind in "if" for label in expected.get("numeric", []))
    assert frame.select_dtypes("number").shape[1] >= expected.get("numeric_count", 0)
    for label, ends in expected.get("dates", {}).items():
        assert column(label).iloc[[0, -1]].tolist() == list(map(pd.Timestamp, ends))
    if "classes" in expected:
        assert column(expected["target"]).astype(str).value_counts().to_dict() == expected["classes"]
    if "duplicate_rows" in expected:
        assert frame.duplicated().sum() == expected["duplicate_rows"]


def test_a_table_is_the_same_in_csv_and_parquet(real_files):
    text, parquet = (read_table(real_files / name).frame for name in ("titanic_train.csv", "titanic.parquet"))
    pd.testing.assert_frame_equal(text[2:], parquet[2:])  # the Parquet copy has its first rows edited


@pytest.mark.parametrize(
    "content",
    [
        b"x,y\n0.1,a\n2,None\n?,b\n",
        gzip.compress("Title\n\nx;é;when;\n1,5;a;31/01/2020;\n2;b;01/02/2020;\n".encode("utf-16")),
        b"1.0, a\n2.0, b\n3.0, a\n",
        workbook({"Data": [["x", "y"], [1, "a"], [2.5, "b"]]}),
        pd.DataFrame({"x": [1, 2]}).to_parquet(),
    ],
    ids=range(5),
)
def test_the_pandas_call_gives_the_same_frame(content):
    table = read(content)
    reader, keywords = pandas_call(table)
    pd.testing.assert_frame_equal(getattr(pd, reader)(io.BytesIO(content), **keywords), table.frame)


def test_there_is_no_recipe_when_reading_took_more_than_pandas_does():
    assert pandas_call(read("x,y\n$1,Yes\n$2,yes\n")) is None
