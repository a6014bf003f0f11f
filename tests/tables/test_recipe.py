import datetime
import io

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore.final.first_file import for_download, layout_of
from cvcore.tables.recipe.any_format import split_file
from cvcore.tables.recipe.plain_text import split_text
from cvcore.tables.recipe.recipe import Recipe
from tests.tables.saving import random_table, read, saved

NOW = datetime.date.today().year


@pytest.mark.parametrize("seed", range(60))
def test_any_few_raw_rows_give_those_rows_of_x(seed):
    random = np.random.default_rng(seed)
    frame = random_table(random)
    frame["outcome"] = random.normal(size=len(frame)).round(2)
    table = read(content := saved(random, frame)[0])
    *features, target = table.frame
    problem = cvcore.define_problem(table, target, features=features)
    recipe, layout = Recipe.from_json(problem.recipe.to_json()), for_download(layout_of(problem), table)
    assert recipe == problem.recipe
    raw, _ = layout.data_rows((split_text if layout.plain else split_file)(content, layout), recipe)
    assert raw.index.tolist() == table.row_numbers.tolist()
    for size in (1, 3, len(raw)):
        rows = random.choice(len(raw), size, replace=False)
        made = recipe.apply(raw.iloc[rows]).set_axis(rows)
        pd.testing.assert_frame_equal(made, problem.X.iloc[rows], check_exact=True, check_dtype=size == len(raw))


def problem_of(cells, name="x", **overrides):
    # A target that does not depend on time, so that a date gives its calendar parts.
    frame = pd.DataFrame({name: cells, "y": np.random.default_rng(0).normal(size=len(cells))})
    return cvcore.define_problem(read(frame.to_csv(index=False), **overrides), "y", features=[name], time=False)


MANY = [str(number) for number in range(20, 50)]


@pytest.mark.parametrize(
    ("first", "new", "expected"),
    [
        ([*MANY, *["-200"] * 4], ["-200", "7"], [np.nan, 7]),
        (["1.234,5", "2,25", *MANY], ["1.234", "1,234"], [1234, 1.234]),
        (["1.5", "2.25", *MANY], ["1,5", "1,234"], [1.5, 1.234]),
        ([f"{number} kg" for number in MANY], ["3 kg", "3 lb"], [3, np.nan]),
        ([f"8:{number}" for number in MANY], ["8:15"], [8.25]),
        (["Red"] * 9 + ["red", "Blue", "Blue"], ["red", " BLUE", "Green", "?"], ["Red", "Blue", "Green", np.nan]),
        (["EU", "NA", "APAC"] * 4, ["NA"], ["NA"]),
        (["007", "012"] * 5, ["7", "012"], ["007", "012"]),
        (["x", ""] * 5, ["X", "", "No"], [1, 0, 0]),
        (["TRUE", "FALSE"] * 5, ["true", "0", ""], [1, 0, np.nan]),
        ([f"04/{day}/2021" for day in range(1, 29)], ["03/04/2021", "2021-03-05"], [4, 5]),
        ([f"2021-04-{day:02}" for day in range(1, 29)], ["03/04/2021", "05/05/2021"], [np.nan, 5]),
        ([f"2021-04-{day:02}" for day in range(1, 29)], ["03/04/2021", "25/04/2021"], [3, 25]),
    ],
)
def test_new_cells_are_read_as_the_first_were(first, new, expected):
    made = problem_of(first).recipe.apply(pd.DataFrame({"x": new}))
    pd.testing.assert_series_equal(made.iloc[:, 0], pd.Series(expected), check_dtype=False, check_names=False)


def test_a_files_code_for_missing_holds_in_columns_that_had_no_gap():
    frame = pd.DataFrame({"a": [*range(20, 50), *[-200] * 4], "b": np.arange(34) / 7, "y": np.arange(34) % 7 / 3})
    frame["balance"] = np.linspace(-190.5, 900, 34)
    problem = cvcore.define_problem(read(frame.to_csv(index=False)), "y", features=["a", "b", "balance"])
    assert problem.recipe.apply(frame.head(1) * 0 - 200).isna().iloc[0].tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("cell", "seconds"),
    [
        ("3 days 07:59:48", 287_988),
        ("1 day, 2:03:04.5", 93_784.5),
        ("-1 days +23:00:00", -3600),
        ("1h 30m", 5400),
        ("2h30", 9000),
        ("45 min", 2700),
        ("2 hours and 5 minutes", 7500),
        ("P1DT1H30M", 91_800),
        ("0:00:07", 7),
    ],
)
def test_durations_are_seconds(cell, seconds):
    assert read(f'wait,y\n"{cell}",1\n0 days 00:01:00,2\n1d 1s,3\n').frame.wait.tolist() == [seconds, 60, 86_401]


@pytest.mark.parametrize("cells", [["30 days", "60 days"], [f"{row}D" for row in range(1, 30)], ["P1", "P2", "P3"]])
def test_terms_and_codes_are_not_durations(cells):
    assert read("x,y\n" + "".join(f"{cell},1\n" for cell in cells)).frame.x.tolist() == cells


@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("day", [1939, 1955, 1972, 1998, 2005]),
        ("day", [*range(1925, 1961)]),
        ("day", [*range(NOW - 97, NOW)]),
        ("day", [1938, 2001, 2004, 2008, 2010]),
        ("day", [*range(NOW - 8, NOW + 3)]),
        ("day", [*range(NOW + 1, NOW + 20)]),
        ("date_of_birth", [1931, 1933, 1936]),
    ],
)
def test_two_digit_years_keep_to_the_rest_of_their_column(name, years):
    cells = [f"16MAR{year % 100:02}" for year in years] * 2
    problem = problem_of(cells, name)
    assert problem.table.frame[name].dt.year.tolist() == years * 2
    assert problem.recipe.apply(pd.DataFrame({name: cells[:1]})).iloc[0, 0] == years[0]


@pytest.mark.parametrize("form", ["text", "parquet", "frame"])
def test_hours_and_weekdays_are_local(form):
    local = pd.date_range("2024-03-04", periods=60, freq="12h")  # from a Monday midnight, across a change of clocks
    frame = pd.DataFrame({"when": local.tz_localize("Europe/Berlin"), "y": np.arange(60) % 7 / 3})
    source = frame if form == "frame" else read(frame.to_csv(index=False) if form == "text" else frame.to_parquet())
    problem = cvcore.define_problem(source, "y", time=False)
    assert problem.X["when (hour)"].tolist() == local.hour.tolist()
    assert problem.X["when (weekday)"].tolist() == local.day_of_week.tolist()
    pd.testing.assert_frame_equal(problem.recipe.apply(frame), problem.X)


def test_rows_from_several_zones_are_ordered_as_they_happened():
    utc = pd.date_range("2024-01-01", periods=60, freq="h", tz="UTC")
    cells = [str(time.tz_convert(["Asia/Tokyo", "America/Lima"][row % 2])) for row, time in enumerate(utc)]
    content = pd.DataFrame({"when": cells, "x": np.arange(60) % 5, "y": np.arange(60) / 3}).to_csv(index=False)
    assert cvcore.define_problem(
        cvcore.read_table(io.BytesIO(content.encode())), "y", time="when"
    ).time.is_monotonic_increasing
