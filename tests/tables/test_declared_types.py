"""What Parquet and ARFF declare beats any guess."""

import datetime
import decimal
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cvcore.errors import InputError
from tests.tables.saving import read

DAYS = pd.to_datetime(["2021-03-05", "2021-03-01", "2021-03-09"]).as_unit("us")


def parquet(columns, **options):
    pq.write_table(pa.table(columns), buffer := io.BytesIO(), **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "index",
    [
        DAYS,
        DAYS.rename("day"),
        pd.RangeIndex(1990, 1996, 2, name="year"),
        pd.Index(["ann", "bo", "cy"]),
        pd.MultiIndex.from_arrays([["a", "a", "b"], DAYS], names=["site", "day"]),
    ],
)
def test_an_index_is_read_as_from_csv(index):
    frame = pd.DataFrame({"x": [1.5, 2.5, 4.0], "y": [3, 1, 2]}, index)
    pd.testing.assert_frame_equal(read(frame.to_parquet()).frame, read(frame.to_csv()).frame)


def test_leftover_row_numbers_are_left_out_with_a_note():
    table = read(pd.DataFrame({"x": [1, 2, 3]}, [7, 2, 4]).to_parquet())
    assert list(table.frame) == ["x"] and "unnamed index" in table.notes[0]


def test_spark_dates_far_ahead():
    dates = [datetime.datetime(9999, 12, 31), datetime.datetime(2020, 1, 2)]
    content = parquet({"until": pa.array(dates, pa.timestamp("us"))}, use_deprecated_int96_timestamps=True)
    assert read(content).frame["until"].tolist() == dates


def test_types_of_pandas():
    frame = pd.DataFrame(
        {
            "month": pd.PeriodIndex(["2020-01", None, "2021-07"], freq="M"),
            "ward": pd.Categorical([10, 20, 10]),
            "quality": pd.Categorical(["NA", "Gd", "gd"]),
            "band": pd.arrays.IntervalArray.from_breaks([0, 1, 2, 5]),
        }
    )
    got = read(frame.to_parquet()).frame
    assert got["month"].tolist() == [pd.Timestamp("2020-01-01"), pd.NaT, pd.Timestamp("2021-07-01")]
    assert got.drop(columns="month").to_dict("list") == {
        "ward": ["10", "20", "10"],
        "quality": ["NA", "Gd", "gd"],
        "band": ["(0, 1]", "(1, 2]", "(2, 5]"],
    }


def test_types_of_arrow():
    content = parquet(
        {
            "version": ["1.10", "1.1", "2"],
            "charge": ["1.5", " ", "2"],
            "price": [decimal.Decimal(text) for text in ("1.234", "724.000", "5.678")],
            "ward": pa.array([1, 2, 1]).dictionary_encode(),
            "image": pa.FixedShapeTensorArray.from_numpy_ndarray(np.zeros((3, 2, 2))),
        }
    )
    table = read(content)
    assert table.frame.fillna({"charge": 0}).to_dict("list") == {
        "version": ["1.10", "1.1", "2"],
        "charge": [1.5, 0, 2],
        "price": [1.234, 724, 5.678],
        "ward": ["1", "2", "1"],
    }
    assert any("“image”: left out" in note for note in table.notes)
    assert read(content, types={"version": "number"}).frame["version"].tolist() == [1.1, 1.1, 2]


ARFF = """@relation r
@attribute start date "yy-MM-dd" % as the lab writes it
@attribute stamp date "yyyyMMdd'T'HH"
@attribute quality {NA,Gd,'?'}
@attribute word {Polish,polish,'5% off'}
@attribute n numeric
@data
11-04-03,20110403T07,NA,Polish,007 % checked, twice
% a line of its own
62-05-02,20110502T13,'?',polish,2%ok
12-01-07,?,?,'5% off',3, {2.5}
"""


def test_arff():
    table = read(ARFF)
    frame = table.frame
    assert frame["start"].tolist() == list(pd.to_datetime(["2011-04-03", "1962-05-02", "2012-01-07"]))
    assert frame["stamp"].tolist() == list(pd.to_datetime(["2011-04-03 07:00", "2011-05-02 13:00", None]))
    assert frame["quality"].fillna("missing").tolist() == ["NA", "?", "missing"]
    assert frame["word"].tolist() == ["Polish", "polish", "5% off"]
    assert frame["n"].tolist() == [7, 2, 3]
    assert table.row_numbers.tolist() == [8, 10, 11]
    assert table.notes == ("Left out the weights that the file gives to 1 row: each row counts once.",)


def test_a_short_arff_row_is_named_by_its_line():
    with pytest.raises(InputError, match="Line 12 has 2 values"):
        read(ARFF + "1,2\n")
