import numpy as np
import pandas as pd
import pytest

from cvcore.errors import InputError
from cvcore.tables import table_from_frame


def test_a_clean_frame_is_kept_as_it_is():
    columns = {"a": [1.0, 2.0], "b": [1, -999], "c": [True, False], "d": pd.to_datetime(["2020", "2021"])}
    frame = pd.DataFrame(columns | {"e": ["x", "y"], "f": ["1", "2"]}, index=["p", "q"])
    table = table_from_frame(frame)
    pd.testing.assert_frame_equal(table.frame, frame)
    assert table.notes == ()


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (pd.Categorical([1, 2, None]), pd.array(["1", "2", None], "str")),
        (pd.array([1, None, 3], "Int64"), [1, np.nan, 3]),
        (pd.array([1, 2, 3], "int8[pyarrow]"), [1, 2, 3]),
        (np.array([1, np.inf, 0.5], "float32"), [1, np.nan, 0.5]),
        (np.array([2**64 - 1, 1], "uint64"), [str(2**64 - 1), "1"]),
        (pd.array([True, None], "boolean"), pd.array(["True", None], "str")),
        (np.array([1, "a", None, "a"], object), pd.array(["1", "a", None, "a"], "str")),
        (np.array([1, 2.5, None], object), [1, 2.5, np.nan]),
        (["1.5", " ", "2"], [1.5, np.nan, 2]),
        (pd.to_timedelta(["1min", None]), [60, np.nan]),
        (pd.to_datetime(["2020-01-01 01:00+01:00"]), pd.to_datetime(["2020-01-01 01:00"])),
        (pd.period_range("2020-01", periods=1, freq="M"), pd.to_datetime(["2020-01-01"])),
        ([[1], {"a": 2}], ["[1]", "{'a': 2}"]),
    ],
)
def test_columns_are_made_to_fit_without_changing_the_input(given, expected):
    frame = pd.DataFrame({"x": given})
    before = frame.copy()
    pd.testing.assert_frame_equal(table_from_frame(frame).frame, pd.DataFrame({"x": expected}))
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    "given",
    [
        pd.Categorical([10, 2, None]),
        pd.Categorical([1.0, 0.0]),
        pd.Categorical([True, False]),
        pd.array([True, None, False]),
    ],
)
def test_labels_can_be_had_back_as_they_were_given(given):
    table = table_from_frame(pd.DataFrame({"x": given}))
    assert table.as_given(table.frame["x"].dropna()).tolist() == given.dropna().tolist()


def test_names_and_index_become_unique():
    frame = table_from_frame(pd.DataFrame([[1, 2, 3], [4, 5, 6]], index=[7, 7], columns=[0, "0", "b"])).frame
    assert (list(frame), list(frame.index)) == (["0", "0 (2)", "b"], [0, 1])


def test_the_key_follows_every_cell_name_and_label():
    frame = pd.DataFrame({"x": [1.0, 2.0], "y": ["a", "b"]})
    others = [frame.replace(2.0, 3.0), frame.replace("b", "c"), frame.add_suffix("2"), frame.set_axis([5, 6])]
    assert len({table_from_frame(one).key for one in [frame, frame.copy(), *others]}) == 5


def test_codes_can_be_marked_as_categories():
    table = table_from_frame(pd.DataFrame({"x": [1, 2, None]}), types={"x": "category"})
    assert table.frame["x"].tolist()[:2] == ["1", "2"]


@pytest.mark.parametrize("given", [pd.DataFrame(), pd.DataFrame({"x": []}), [[1, 2]]])
def test_nothing_to_read(given):
    with pytest.raises(InputError):
        table_from_frame(given)
