import io
import json
import zipfile
from dataclasses import fields
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

import cvcore
from cvcore import InputError, Spec, define_problem, evaluate, load_project, open_project, save_project, techniques
from cvcore.project import archive
from cvcore.tables.cases import as_read
from tests.examples import assert_same_as_refit, messy_frame
from tests.project import studies

of_visits = cache(studies.of_visits)


def saved(results, *arguments, **keywords):
    save_project(file := io.BytesIO(), results, *arguments, **keywords)
    return file


def parts_of(file):
    with zipfile.ZipFile(file) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as written:
        for name, content in parts.items():
            written.writestr(name, content)
    return file


def assert_same(one, other, where="result"):
    """Field by field, so that a field which a project does not store is noticed."""
    if one is other:
        return
    if isinstance(one, pd.DataFrame):
        pd.testing.assert_frame_equal(one, other, obj=where)
    elif isinstance(one, pd.Series):
        pd.testing.assert_series_equal(one, other, obj=where)
    elif isinstance(one, np.ndarray | pd.Index):
        np.testing.assert_array_equal(one, other, err_msg=where)
    elif hasattr(one, "__dataclass_fields__"):
        for each in fields(one):
            assert_same(getattr(one, each.name), getattr(other, each.name), f"{where}.{each.name}")
    elif isinstance(one, dict):
        assert one.keys() == other.keys(), where
        for key in one:
            assert_same(one[key], other[key], f"{where}[{key!r}]")
    elif isinstance(one, list):
        for a, b in zip(one, other, strict=True):
            assert_same(a, b, where)
    else:
        assert one == other, where


def assert_round_trip(results, with_data):
    table = as_read(next(iter(results.values())).problem.table)
    loaded = load_project(saved(results, with_data), None if with_data else table)
    assert list(loaded) == list(results)
    for name, result in results.items():
        assert_same(result, loaded[name])
        assert loaded[name].spec == result.spec
    return loaded


@pytest.mark.parametrize("study", [of_visits, studies.of_sales, studies.of_counts, studies.of_predictions])
def test_results_come_back_whole_with_nothing_fitted_or_detected(study, monkeypatch):
    results = study()
    monkeypatch.setattr("cvcore.problem.define.diagnose", None)
    monkeypatch.setattr("cvcore.evaluation.evaluate.predict", None)
    for with_data in (False, True):
        assert_round_trip(results, with_data)


def test_a_loaded_result_can_be_refitted_and_exported():
    result = of_visits()["grouped"]
    loaded = load_project(saved({"a": result}, True))["a"]
    assert_same_as_refit(loaded, "tree")
    assert cvcore.to_script(loaded) == cvcore.to_script(result)


def test_a_blend_comes_back():
    problem = define_problem(messy_frame(), "y", groups="site", time=False)
    assert_round_trip({"blend": evaluate(problem, "blend", techniques.HoldOut())}, False)


def test_own_code_is_left_out_and_its_predictions_are_kept():
    frame = messy_frame()
    result = evaluate(define_problem(frame, "y"), DecisionTreeClassifier(), KFold(3))
    loaded = load_project(saved({"own": result}), frame)["own"]
    pd.testing.assert_frame_equal(loaded.predictions, result.predictions)
    with pytest.raises(InputError, match="Python code"):
        loaded.pipeline()


def test_no_cell_is_in_the_file_unless_asked():
    for results in (of_visits(), studies.of_sales(), studies.of_predictions()):
        parts = parts_of(saved(results))
        text = b"".join(content for name, content in parts.items() if name.endswith(".json")).lower()
        assert b"secret" not in text and b"hidden" not in text
        stored = [pq.read_table(pa.BufferReader(v))["value"] for name, v in parts.items() if not name.endswith(".json")]
        assert all(pa.types.is_primitive(each.type) for each in stored)
    numbers = np.concatenate(
        [pq.read_table(pa.BufferReader(v))[0] for n, v in parts_of(saved(of_visits())).items() if "arrays" in n]
    )
    assert not of_visits()["grouped"].problem.X.dose.loc[lambda dose: dose % 1 > 0].isin(numbers).any()


def test_the_table_may_be_a_path_a_frame_or_read_another_way(tmp_path):
    (path := tmp_path / "visits.csv").write_bytes(studies.visits())
    result = of_visits()["grouped"]
    save_project(tmp_path / "study.foldwise", {"a": result}, notes="Ask Ana", looks=2, choices=Spec(seed=4))
    project = open_project(tmp_path / "study.foldwise")
    assert (project.names, project.notes, project.looks, project.choices) == (("a",), "Ask Ana", 2, Spec(seed=4))
    raw = pd.read_csv(path, sep=";", decimal=",", skiprows=1)
    for table in (path, raw, raw[raw.columns[::-1]], cvcore.read_table(path, date_order="month", header_row=0)):
        loaded = project.results(table)["a"]
        pd.testing.assert_frame_equal(loaded.problem.X, result.problem.X)
        assert loaded.spec == result.spec


def test_a_reader_that_guesses_otherwise_changes_nothing(monkeypatch):
    file, result = saved(of_visits()), of_visits()["grouped"]
    monkeypatch.setattr("cvcore.tables.types.column_reader.choose_order", lambda *_: "month")
    monkeypatch.setattr("cvcore.tables.types.column_reader.choose_last_year", lambda *_: 1999)
    monkeypatch.setattr("cvcore.tables.types.column_reader.find_missing_codes", lambda *_: ())
    monkeypatch.setattr("cvcore.tables.types.labels._differ_on_purpose", lambda *_: True)
    monkeypatch.setattr("cvcore.tables.reading.find_totals", lambda *_: (np.array([119]), []))
    loaded = load_project(file, io.BytesIO(studies.visits()))["grouped"]
    pd.testing.assert_frame_equal(loaded.problem.table.frame, result.problem.table.frame)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda frame: None, "saved without its data"),
        (lambda frame: frame.assign(pulse=frame.pulse.mask(frame.index == 5, 1.0)), "values differ in “pulse”"),
        (lambda frame: frame[::-1], "values differ"),
        (lambda frame: frame[1:], "it has 119 rows"),
        (lambda frame: frame.drop(columns="ward"), "lacks “ward”"),
        (lambda frame: io.BytesIO(studies.visits().replace(b"ill", b"well", 1)), "values differ in “outcome”"),
    ],
)
def test_another_table_is_refused(change, said):
    with pytest.raises(InputError, match=said):
        load_project(saved(of_visits()), change(of_visits()["grouped"].problem.table.frame))


def test_results_of_two_tables_need_their_data():
    both = studies.of_sales() | studies.of_counts()
    with pytest.raises(InputError, match="different tables"):
        saved(both)
    assert list(load_project(saved(both, True))) == list(both)


def test_results_with_and_without_a_column_open_on_the_wider_table():
    frame = messy_frame()
    tables = {"narrow": frame.drop(columns="a"), "wide": frame}
    results = {name: evaluate(define_problem(table, "y"), "tree") for name, table in tables.items()}
    assert_same(results, load_project(saved(results), frame))


def test_damaged_files_are_refused_or_still_right():
    results = studies.of_counts()
    content, random = saved(results, True).getvalue(), np.random.default_rng(0)
    for place in random.integers(0, len(content), 60):
        with pytest.raises(InputError):
            load_project(io.BytesIO(content[:place]))
        try:
            loaded = load_project(io.BytesIO(content[:place] + bytes([content[place] ^ 255]) + content[place + 1 :]))
        except InputError:
            continue
        assert_same(results, loaded)
    parts = parts_of(io.BytesIO(content))
    for name in parts:
        for changed in ({n: v for n, v in parts.items() if n != name}, parts | {name: b"[]"}):
            with pytest.raises(InputError, match=r"damaged|not a Foldwise project"):
                load_project(zipped(changed))


def test_a_newer_file_asks_for_an_upgrade():
    with pytest.raises(InputError, match=r"newer Foldwise.*Upgrade"):
        load_project(zipped({archive.MANIFEST: json.dumps({"version": archive.VERSION + 1})}))


def test_files_that_unpack_to_too_much_are_refused(monkeypatch):
    with pytest.raises(InputError, match="larger than the limit"):
        load_project(zipped({archive.MANIFEST: b" " * (archive.MOST_JSON_BYTES + 1)}))
    file = saved(studies.of_counts(), True)
    monkeypatch.setattr(pq.ParquetFile, "read", pytest.fail)
    monkeypatch.setattr(archive, "MOST_VALUES", 5)
    with pytest.raises(InputError, match="limit of 5 values"):
        load_project(file)


def test_a_file_of_version_1_opens():
    """The two files were saved from `studies`, by the first release with projects. Never save them again."""
    here = Path(__file__).parent
    expected = json.loads(open_project(here / "version_1.foldwise").notes)
    results = load_project(here / "version_1.foldwise")
    table = io.BytesIO(results["grouped"].problem.table.origin)
    for loaded in (results, load_project(here / "version_1_without_data.foldwise", table)):
        for name, result in loaded.items():
            metric, estimate, features = expected[name]
            assert result.score(metric=metric).estimate == pytest.approx(estimate)
            assert list(result.problem.X) == features
    assert list(results) == list(expected)
