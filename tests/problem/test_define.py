import json

import numpy as np
import pandas as pd
import pytest

from cvcore.errors import InputError
from cvcore.evaluation.evaluate import evaluate
from cvcore.problem import ROLES, define_problem, merged_overrides, role_of, role_overrides
from tests.examples import assert_same_as_refit
from tests.problem.tables import plain


def test_useless_columns_are_left_out_with_a_reason():
    rows = np.arange(200)
    frame = plain(
        counter=rows + 7,
        customerID=rows * 7919 % 100_003,
        code=[f"X{row * 31}" for row in rows],
        remark=[f"Call From Customer {row}" for row in rows],
        same=1,
        blank=np.nan,
        part=np.where(rows < 150, "train", "test"),
        income=np.random.default_rng(0).choice(10**7, 200, replace=False),
        ticked=np.where(rows % 7 == 0, "x", None),
    )
    problem = define_problem(frame)
    assert {name: role.reason for name, role in problem.roles.items() if role.kind == "left out"} == {
        "counter": "identifier",
        "customerID": "identifier",
        "code": "identifier",
        "remark": "names, not sentences",
        "same": "constant",
        "blank": "empty",
        "part": "marks an earlier split",
    }
    assert list(problem.X) == ["a", "b", "c", "d", "income", "ticked"]
    assert "“counter”, “customerID” and “code” are left out (identifier)." in problem.notes


def test_a_counter_stays_when_it_is_the_only_feature():
    frame = pd.DataFrame({"x": np.arange(30), "height": np.sin(np.arange(30))})
    assert list(define_problem(frame).X) == ["x"]


def test_rows_without_a_target_are_dropped_and_counted():
    frame = plain().assign(target=lambda f: (f["target"] == "yes").where(f.index % 10 > 0).astype(float))
    problem = define_problem(frame)
    assert problem.X.index.equals(frame.index[frame["target"].notna()])
    assert problem.classes.tolist() == [0, 1] and problem.y.dtype.kind == "i"
    assert "20 rows with no “target” are left out." in problem.notes


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("out", [1, 2, 3, 5, 6, 7], "classification"),
        ("out", [0.5, 1.5], "classification"),
        ("out", [0.5, 1.5, 2.5], "regression"),
        ("out", range(40), "regression"),
        ("class", range(26), "classification"),
        ("quality", range(3, 9), "regression"),
    ],
)
def test_task_guess(name, values, task):
    frame = plain().drop(columns="target").assign(**{name: np.resize(list(values), 200)})
    assert define_problem(frame, name).task == task


@pytest.mark.parametrize(
    ("common", "rare", "positive"),
    [
        ("yes", "no", "yes"),
        (1, 0, 1),
        (1, -1, 1),
        (True, False, True),
        ("Malignant", "Benign", "Malignant"),
        ("spam", "not spam", "spam"),
        ("cat", "dog", "dog"),
        (2, 4, 4),
    ],
)
def test_positive_class_goes_by_meaning_then_rarity(common, rare, positive):
    frame = plain().assign(target=[common] * 150 + [rare] * 50)
    assert define_problem(frame).positive == positive
    assert define_problem(frame, positive=str(rare)).positive == rare


def test_dates_become_features_that_can_be_derived_again():
    when = pd.Timestamp("2023-11-01") + pd.to_timedelta(np.arange(200) * 2, "D")
    problem = define_problem(plain(when=when.where(np.arange(200) != 3), flag=np.arange(200) % 3 == 0))
    parts = [feature for feature in problem.recipe.features if feature.source == "when"]
    assert [part.name for part in parts] == ["when (year)", "when (month)", "when (day)", "when (weekday)"]
    assert all(dtype.kind == "f" for dtype in problem.X.dtypes)
    for part in parts:
        again = getattr(problem.table.frame[part.source].dt, part.settings["part"])
        np.testing.assert_array_equal(problem.X[part.name], again)
    assert (problem.time.name, problem.structure) == ("when", "independent")


def test_overrides_survive_json_and_give_the_same_problem():
    frame = plain(site=np.arange(200) % 9).assign(target=np.arange(200) % 2)
    problem = define_problem(frame, -1, features=[1, "a"], groups="site", time=False, positive=np.int64(0))
    assert list(problem.X) == ["b", "a"] and problem.roles["c"].reason == "not chosen"
    again = define_problem(frame, **json.loads(json.dumps(problem.overrides)))
    assert again.key == problem.key
    changes = [{"positive": 1}, {"groups": False}, {"time": "c"}, {"features": ["a"]}, {"task": "regression"}]
    keys = {define_problem(frame, **problem.overrides | change).key for change in changes}
    assert len(keys | {problem.key}) == len(changes) + 1


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (plain(), {"target": "Targte"}, "Did you mean “target”"),
        (plain(), {"target": 9}, "from 0 to 4"),
        (plain(), {"features": ["zzz"]}, "Choose from “a”"),
        (plain(), {"features": []}, "No feature is chosen"),
        (plain(), {"features": ["a", "target"]}, "cannot be a feature too"),
        (plain(), {"groups": "target"}, "cannot also split"),
        (plain(k=1), {"groups": "k"}, "has 1 value"),
        (plain(k=["p", "q"] * 100), {"time": "k"}, "Mark it as a date"),
        (plain(), {"task": "regression"}, "regression needs numbers"),
        (plain(), {"task": "ranking"}, "no task"),
        (plain(), {"target": "a", "task": "classification"}, "too many to be classes"),
        (plain(), {"positive": "maybe"}, "“no” or “yes”"),
        (plain(k="same"), {"target": "k"}, "only one class"),
        (plain(k=np.nan), {"target": "k"}, "a value in 0 rows"),
        (plain(id=np.arange(200)), {"target": "id"}, "looks like an identifier"),
        (plain(k=pd.date_range("2020", periods=200)), {"target": "k"}, "holds dates"),
        (plain(id=np.arange(200))[["id", "target"]], {}, "no usable feature.*“id” .identifier"),
        (plain(3), {"target": "a"}, "at least 4"),
        (pd.DataFrame({"p": [1] * 9, "q": "x"}), {}, "No column can be predicted"),
    ],
)
def test_refusals_name_the_cause(frame, options, message):
    with pytest.raises(InputError, match=message):
        define_problem(frame, **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(150))
def test_any_odd_table_gives_a_problem_or_an_input_error(seed):
    random = np.random.default_rng(seed)
    rows = random.choice([4, 7, 30, 120])
    makers = [
        lambda: random.normal(size=rows) * random.choice([1e-200, 1, 1e200]),
        lambda: random.integers(0, random.choice([1, 2, 6, 40]), rows),
        lambda: np.arange(rows),
        lambda: random.random(rows) < 0.3,
        lambda: np.char.mod("p_%d_1", random.integers(0, random.choice([2, 6, 1000]), rows)),
        lambda: np.datetime64("2020-01-01") + random.integers(0, random.choice([1, 9, 900]), rows).astype("m8[D]"),
    ]
    names = random.permutation(["patient_id", "year", "site", "x", "y", "label", "_"])[: random.integers(2, 8)]
    frame = pd.DataFrame({str(name): random.choice(makers)() for name in names})
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0, 0.2, 0.9], len(names)))
    options = {key: str(random.choice(names)) for key in ("target", "groups", "time") if random.random() < 0.25}
    try:
        problem = define_problem(frame, **options)
    except InputError:
        return
    assert len(problem.X) == len(problem.y) and problem.X.shape[1] and not problem.y.hasnans
    assert problem.groups is None or not problem.groups.hasnans


def test_names_tell_a_short_run_of_measurements_from_identifiers():
    problem = define_problem(plain(12, Hours=np.arange(12), EmployeeNumber=np.arange(12) ** 3))
    assert "Hours" in problem.X and "EmployeeNumber" not in problem.X


@pytest.mark.parametrize(("name", "values"), [("Units sold", range(7)), ("out", range(100, 800, 100))])
def test_a_few_amounts_are_not_classes(name, values):
    assert define_problem(plain(21, **{name: np.resize(values, 21)}), name).task == "regression"


@pytest.mark.parametrize("mark", [1.0, "x", "TRUE"])
def test_a_tick_box_is_a_feature_of_ones_and_zeros(mark):
    frame = plain()
    on = (frame["a"] + frame["b"] > 0).to_numpy()
    problem = define_problem(frame.assign(member=pd.Series(mark, frame.index).where(on))[["c", "member", "target"]])
    assert problem.X["member"].tolist() == on.tolist() and problem.tick_boxes == ("member",)
    result = evaluate(problem, ["logistic", "tree"])
    assert result.score("logistic").estimate > 0.75
    assert_same_as_refit(result, "logistic")
    assert_same_as_refit(result, "tree")


def test_a_tick_box_is_the_target_when_it_is_named_or_chosen():
    frame = plain()
    marks = pd.Series("x", frame.index).where(frame["target"] == "yes")
    assert define_problem(frame.rename(columns={"target": "out"}).assign(checked=marks)).target == "out"
    problem = define_problem(frame.assign(target=marks))
    assert problem.y.tolist() == marks.notna().tolist() and problem.positive == 1


def test_a_problem_prints_as_one_line_and_a_missing_file_is_named():
    assert repr(define_problem(plain())) == "<Problem: classification of target from 4 features, on 200 rows>"
    with pytest.raises(InputError, match="Cannot open"):
        define_problem("data.csv")


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("column", ["site_id", "k"])
def test_an_edited_role_becomes_overrides_that_give_that_role(column, role):
    frame = plain(site_id=np.arange(200) % 20, k=np.arange(200) % 3)
    if (column, role) != ("site_id", "target"):
        edited = define_problem(frame, **{"target": "target"} | role_overrides(define_problem(frame), {column: role}))
        assert role_of(edited, column) == role
        assert (column in edited.features) == role.endswith("feature")


def test_single_columns_are_kept_or_left_out_and_the_rest_stay_as_guessed():
    frame = plain(site_id=np.arange(200) % 20)
    overrides = merged_overrides({"use": {"a": False, "target": True}}, {"use": {"site_id": True}})
    problem = define_problem(frame, **overrides)
    assert set(problem.features) == {*define_problem(frame).features, "site_id"} - {"a"}
    assert problem.overrides["use"] == {"a": False, "site_id": True}
    with pytest.raises(InputError, match="No feature"):
        define_problem(frame, features=["a"], use={"a": False})
    with pytest.raises(InputError, match="True or False"):
        define_problem(frame, use=["a"])


def test_the_target_keeps_its_role_until_another_takes_it():
    with pytest.raises(InputError, match="Make another column the target"):
        role_overrides(define_problem(plain()), {"target": "feature"})
    assert role_overrides(None, {"a": "target"}) == {"target": "a"}


def test_classes_too_large_for_whole_numbers_stay_apart():
    assert len(define_problem(plain().assign(target=[1e30, 2e30] * 100)).classes) == 2


def test_a_categorical_target_keeps_its_own_labels():
    problem = define_problem(plain().assign(target=pd.Categorical([0, 1] * 100)))
    assert (problem.classes.tolist(), problem.positive) == ([0, 1], 1)


def test_a_path_is_read(tmp_path):
    plain().to_csv(tmp_path / "rows.csv", index=False)
    assert define_problem(tmp_path / "rows.csv").target == "target"


@pytest.mark.parametrize(("folds", "remedy"), [(2, "KFold"), (10, "KFold"), (pd.Series([0, 1]), "name of one column")])
def test_folds_is_a_column_and_not_a_count(folds, remedy):
    with pytest.raises(InputError, match=remedy):
        define_problem(plain().assign(c=np.arange(200) % 3), "target", folds=folds)


def test_a_column_with_a_handful_of_cells_is_left_out():
    problem = define_problem(plain(600, spill=["x", "y"] + [None] * 598, mark=["x"] + [None] * 599), "target")
    assert problem.features == tuple("abcd") and problem.roles["spill"].reason == "nearly empty"


def test_mixing_the_times_keeps_the_features():
    hours = pd.date_range("2024-01-01", periods=400, freq="h")
    frame = plain(400, when=hours).assign(target=lambda f: f.a + f.index / 50 + hours.hour / 6)
    forward, mixed = define_problem(frame, "target"), define_problem(frame, "target", time=False)
    assert (forward.structure, mixed.structure) == ("time", "independent") and forward.X.equals(mixed.X)
