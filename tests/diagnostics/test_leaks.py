import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from cvcore.problem import define_problem
from tests.problem.tables import plain


def leaks(frame, **options):
    return [(leak.columns, leak.how) for leak in define_problem(frame, **options).evidence.leaks]


def test_a_column_filled_in_for_one_class_only():
    frame = plain()
    left = pd.Series(pd.date_range("2020", periods=200)).where(frame["target"] == "yes")
    assert leaks(frame.assign(left=left)) == [(("left",), "blank")]


@pytest.mark.parametrize(
    ("formula", "found"),
    [
        (lambda f: f.a - f.b, [(("a", "b"), "sum")]),
        (lambda f: (f.a + f.b + f.c) / 3, [(("a", "b", "c"), "sum")]),
        (lambda f: (f.a * f.c).round(2), [(("a", "c"), "product")]),
        (lambda f: (1e4 * f.a / f.c**2).round(1), [(("a", "c"), "product")]),
        (lambda f: f.a * f.b + f.c, [(("a", "b", "c"), "product")]),
        (lambda f: f.a + f.b > 40, [(("a", "b"), "sum")]),
        (lambda f: f.a + f.b + np.sin(f.index), []),
    ],
)
def test_formulas(formula, found):
    frame = plain().drop(columns="target") * 4 + 20
    frame["target"] = formula(frame)
    frame.loc[::25, "a"] = np.nan
    assert leaks(frame) == found


def test_a_leak_is_left_out_unless_chosen_or_alone():
    frame = plain().assign(echo=lambda f: f["target"].str.upper())
    assert "echo" not in define_problem(frame).X
    chosen = define_problem(frame, features=["a", "echo"])
    assert list(chosen.X) == ["a", "echo"] and chosen.evidence.leaks
    assert list(define_problem(frame[["echo", "target"]]).X) == ["echo"]


def test_yesterdays_price_is_not_a_leak():
    price = np.random.default_rng(1).normal(0.3, 1, 1001).cumsum()
    frame = plain(1000, date=pd.date_range("2020", periods=1000), before=price[:-1]).assign(target=price[1:])
    assert leaks(frame) == []


def test_one_leak_among_thousands_of_noise_columns():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 3000))).add_prefix("g")
    assert leaks(frame.assign(target=random.integers(0, 2, 60))) == []
    assert leaks(frame.assign(target=frame["g1234"] > 0)) == [(("g1234",), "value")]


@pytest.mark.parametrize("rows", [12, 300])
@pytest.mark.parametrize(("sign", "scale"), [(-1, 1), (-1, 100), (1, 1)])
def test_a_total_after_a_discount_or_a_tax(rows, sign, scale):
    random = np.random.default_rng(0)
    count, price, rate = random.integers(1, 12, rows), random.lognormal(4, 1, rows), np.resize([0, 0.1, 0.25], rows)
    frame = plain(rows, count=count, price=price, rate=rate * scale)
    frame["target"] = (count * price * (1 + sign * rate)).round(2)
    assert leaks(frame) == [(("count", "price", "rate"), "product")]


@pytest.mark.parametrize(("items", "highest", "task"), [(20, 5, "regression"), (5, 1, "classification")])
def test_the_sum_of_a_questionnaire(items, highest, task):
    answers = pd.DataFrame(np.random.default_rng(0).integers(0, highest + 1, (200, items))).add_prefix("q")
    assert leaks(plain().join(answers).assign(target=answers.sum(axis=1)), task=task) == [(tuple(answers), "sum")]


def test_two_ways_to_the_same_total():
    frame = plain().assign(e=lambda f: f.a + f.b - 3 * f.c, c=lambda f: 3 * f.c, target=lambda f: f.a + f.b)
    assert sorted(leaks(frame)) == [(("a", "b"), "sum"), (("c", "e"), "sum")]


def test_a_stay_is_the_gap_between_two_dates():
    random = np.random.default_rng(0)
    start, days = pd.Timestamp("2024") + pd.to_timedelta(random.integers(0, 700, 200), "D"), random.integers(1, 30, 200)
    frame = plain(start=start, end=start + pd.to_timedelta(days, "D"))
    assert leaks(frame.assign(target=days)) == leaks(frame.assign(target=days > 15)) == [(("end",), "gap")]


def test_bands_of_the_target_leak_and_kinds_that_differ_do_not():
    frame = plain().assign(target=lambda f: f.a + np.sin(f.index), kind=np.resize(["p", "q"], 200))
    assert leaks(frame.assign(kind=pd.cut(frame["target"], [-9, -1, 1, 9]))) == [(("kind",), "bands")]
    assert leaks(frame.assign(target=frame["target"] + 9 * (frame["kind"] == "p"))) == []


@pytest.mark.parametrize(("rows", "kept"), [(14, True), (20, False), (36, False)])
def test_a_number_that_splits_the_classes_of_a_small_table(rows, kept):
    frame = plain(rows).assign(target=lambda f: f["c"] > f["c"].median())
    problem = define_problem(frame)
    assert ("c" in problem.X) == kept


def test_kinds_that_really_differ_keep_their_measurements():
    iris = datasets.load_iris(as_frame=True).frame
    assert leaks(iris[:100]) == leaks(iris.assign(target=iris["target"] == 0)) == leaks(iris[::5]) == []
    X, y = datasets.make_blobs(150, 4, centers=2, random_state=1)
    assert leaks(pd.DataFrame(X).assign(target=y)) == []
    noisy = iris["target"] + np.random.default_rng(0).normal(0, 0.02, 150)
    assert leaks(iris.assign(k=noisy)[:100]) == [(("k",), "value")]


def test_a_formula_with_any_weights_is_left_out_only_if_other_features_help():
    frame = plain().assign(target=lambda f: 2 * f.a + f.b)
    assert define_problem(frame).features == tuple("abcd")
    assert define_problem(frame.assign(c=frame.c + frame.a)).features == tuple("cd")


def test_a_rounded_weighted_average():
    frame = plain().drop(columns="target") * 20 + 60
    assert define_problem(frame.assign(target=(0.7 * frame.a + 0.3 * frame.b).round())).features == tuple("cd")


def test_a_price_per_square_metre_leaks_and_the_area_does_not():
    frame = plain().drop(columns="target").rename(columns={"a": "area", "b": "price per m2"}) * 10 + 80
    problem = define_problem(frame.assign(price=frame["area"] * frame["price per m2"]), "price")
    assert problem.features == ("area", "c", "d")


@pytest.mark.parametrize(
    "echo",
    [
        lambda yes, f: f.c.where(yes, 0),
        lambda yes, f: f["target"].str.upper().where(f.c > 0),
        lambda yes, f: (pd.Timestamp("2020") + pd.to_timedelta(f.index, "D")).where(yes, pd.Timestamp("2099")),
        lambda yes, f: yes ^ (f.index % 30 == 0),
    ],
    ids=["zero for the others", "half filled in", "a date for not yet", "a few errors"],
)
def test_the_class_in_disguise(echo):
    frame = plain()
    problem = define_problem(frame.assign(k=echo(frame["target"] == "yes", frame)), "target")
    assert (problem.features, problem.structure) == (tuple("abcd"), "independent")


def test_a_column_for_each_class_leaks_and_feathers_alone_do_not():
    frame = plain().assign(target=np.resize(list("pqrs"), 200))
    marks = pd.get_dummies(frame["target"], drop_first=True)
    assert define_problem(frame.join(marks), "target").features == tuple("abcd")
    assert leaks(frame.join(marks[["q", "r"]])) == []


def test_the_class_renamed_in_a_tiny_table():
    assert "k" not in define_problem(plain(14, k=np.resize(["p", "q"], 14)).assign(target=np.arange(14) % 2)).X


def test_sharing_a_trend_is_no_leak_and_a_logarithm_is():
    steps = np.random.default_rng(0).uniform(0.1, 2, (2, 40)).cumsum(axis=1) + 20
    frame = plain(40, year=np.arange(1980, 2020), prices=steps[0]).assign(target=steps[1])
    assert leaks(frame) == []
    assert leaks(frame.assign(k=np.log(frame["target"])), target="target") == [(("k",), "value")]


def test_earlier_years_of_the_target_stay():
    random = np.random.default_rng(0)
    sales = np.exp(random.normal(0, 2, (200, 1)) + random.normal(0, 0.05, (200, 6)).cumsum(axis=1))
    frame = pd.DataFrame(sales, columns=[*"abcde", "target"])
    problem = define_problem(frame.assign(k=np.log(frame["target"])), "target")
    assert problem.features == tuple("abcde")


def test_a_dose_that_all_but_settles_the_response_stays():
    dose = np.resize(2.0 ** np.arange(10), 200)
    assert leaks(plain(dose=dose).assign(target=lambda f: np.log2(dose) + 0.28 * f.a + 0.1 * np.sin(f.index))) == []


def test_bands_of_a_target_that_was_rounded_afterwards():
    weight = np.random.default_rng(0).normal(7, 1.3, 1000)
    assert leaks(plain(1000, low=weight < 5.5).assign(target=weight.round(1))) == [(("low",), "bands")]


def left_out(frame, target="target"):
    return define_problem(frame, target).evidence.leaking


def amounts(rows=600, seed=0):
    return plain(rows, seed).assign(target=lambda f: 50 + 5 * f.a + np.random.default_rng(seed + 1).normal(0, 9, rows))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("combine", [np.any, np.all])
def test_any_or_all_of_several_flags_with_a_few_exceptions(combine, seed):
    random = np.random.default_rng(seed)
    flags = pd.DataFrame(random.random((800, 4)) < (0.06 if combine is np.any else 0.9)).add_prefix("f")
    target = combine(flags[["f0", "f1", "f2"]], axis=1) ^ (random.random(800) < 0.005)
    assert left_out(plain(800, seed).join(flags).assign(target=target)) == {"f0", "f1", "f2"}


def test_a_flag_that_settles_only_some_rows_stays_and_a_blank_that_does_goes():
    frame = plain(600)
    some = (frame["target"] == "yes") & (frame["c"] > 0)
    assert left_out(frame.assign(symptom=some)) == set()
    assert left_out(frame.assign(reason=frame["d"].where(some))) == {"reason"}


def test_a_telling_category_stays_when_the_other_columns_tell_as_much():
    frame = plain(900).assign(target=lambda f: f.a > 0.3)
    frame["kind"] = frame["target"] ^ (frame.index % 40 == 0)
    frame["a"] += 0.03 * np.sin(frame.index)
    assert left_out(frame) == set() and left_out(frame.drop(columns="a")) == {"kind"}


@pytest.mark.parametrize("rows", [60, 600])
@pytest.mark.parametrize("noise", [0.02, 0.05])
def test_one_good_sensor_stays(rows, noise):
    frame = amounts(rows)
    sensor = frame["target"] / 3 + np.random.default_rng(5).normal(0, noise * frame["target"].std() / 3, rows)
    assert left_out(frame.assign(volts=sensor)) == set()


@pytest.mark.parametrize(
    "made",
    [
        lambda y: y.rank(pct=True),
        lambda y: (y * 2.2046).round(),
        lambda y: -np.log1p(y),
        lambda y: y.where(y.index % 40 > 0, 0),
        lambda y: pd.qcut(y, 4, labels=list("wxyz")).where(y.index % 50 > 0, "w"),
    ],
    ids=["rank", "rounded", "falling", "a few exceptions", "bands with exceptions"],
)
def test_the_amount_in_disguise(made):
    frame = amounts()
    assert left_out(frame.assign(k=made(frame["target"]))) == {"k"}


def test_a_total_with_a_few_exceptions():
    frame = plain(500).assign(target=lambda f: (f.a + f.b).where(f.index % 40 > 0, 3))
    assert left_out(frame) == {"a", "b"}


def test_of_a_total_that_includes_the_target_only_the_total_goes():
    frame = amounts().assign(reading=lambda f: 40 + 8 * f.b, total=lambda f: f["target"] + f["reading"])
    assert left_out(frame) == {"total"}


def test_a_ratio_that_was_worked_out_from_the_target_needs_no_name():
    frame = amounts().assign(target=lambda f: f["target"].round(), height=lambda f: (170 + 9 * f.b).round())
    assert left_out(frame.assign(k=frame["target"] / frame["height"] ** 2)) == {"k"}


def test_a_count_that_says_when_the_amount_is_nothing():
    claims = np.random.default_rng(0).poisson(0.3, 600)
    assert left_out(amounts().assign(claims=claims, target=lambda f: f["target"] * claims)) == {"claims"}


@pytest.mark.parametrize(
    ("made", "leaks"),
    [
        (lambda y: y.rolling(7).mean().round(2), True),
        (lambda y: y.rolling(5, center=True).mean(), True),
        (lambda y: y.ewm(span=10, adjust=False).mean(), True),
        (lambda y: y.diff(), True),
        (lambda y: y.cumsum(), True),
        (lambda y: y.shift(-1), True),
        (lambda y: y.shift(1), False),
        (lambda y: y.shift(1).rolling(7).mean(), False),
        (lambda y: y.shift(1).ewm(span=10, adjust=False).mean(), False),
    ],
)
def test_a_window_leaks_if_it_reaches_the_row_itself(made, leaks):
    frame = amounts().assign(day=pd.date_range("2020", periods=600), k=lambda f: made(f["target"]))
    assert left_out(frame.sample(frac=1, random_state=0)) == ({"k"} if leaks else set())


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize(
    "made",
    [
        lambda y, by: by.transform("mean").round(3),
        lambda y, by: (by.transform("sum") + 5 * y.mean()) / (by.transform("size") + 5),
        lambda y, by: (by.transform("sum") - y) / (by.transform("size") - 1),
        lambda y, by: y - by.transform("mean"),
    ],
    ids=["mean", "smoothed", "leave one out", "distance from the mean"],
)
def test_the_targets_mean_by_group(made, numeric):
    frame = amounts(900).assign(area=np.char.mod("p%d", np.random.default_rng(0).integers(0, 150, 900)))
    y = frame["target"] if numeric else (frame["target"] > 50) * 1
    assert left_out(frame.assign(target=y, k=made(y, y.groupby(frame["area"])))) == {"k"}


def test_a_mean_by_group_is_found_without_its_groups_and_a_true_rate_stays():
    random = np.random.default_rng(0)
    area, rates = random.integers(0, 100, 900), random.uniform(0.1, 0.9, 100)
    y = pd.Series(random.random(900) < rates[area]) * 1
    assert left_out(plain(900, k=y.groupby(area).transform("mean")).assign(target=y)) == {"k"}
    assert left_out(plain(900, k=rates[area], area=np.char.mod("p%d", area)).assign(target=y)) == set()


@pytest.mark.parametrize("month", ["month", "month_name"])
def test_a_status_date_is_no_feature_and_does_not_order_the_folds(month):
    frame, random = plain(600), np.random.default_rng(0)
    arrival = pd.Timestamp("2022") + pd.to_timedelta(random.integers(0, 700, 600), "D")
    days = np.where(frame["target"] == "yes", -random.integers(1, 120, 600), random.integers(1, 8, 600))
    frame = frame.assign(p=arrival.year, q=arrival.month if month == "month" else arrival.month_name(), r=arrival.day)
    problem = define_problem(frame.assign(status=arrival + pd.to_timedelta(days, "D")), "target")
    assert problem.evidence.leaking == {"status"} and getattr(problem.time, "name", None) != "status"


def test_classes_that_are_bands_of_a_ratio():
    frame = plain(500).assign(a=lambda f: 80 + 12 * f.a, b=lambda f: 1.7 + 0.1 * f.b)
    assert left_out(frame.assign(target=frame.a / frame.b**2 > 30)) == {"a", "b"}


def test_serial_numbers_need_no_name_and_amounts_of_their_length_stay():
    frame, random = plain(), np.random.default_rng(0)
    serial = random.choice(900_000, 200, replace=False) + 100_000
    people = (np.exp(frame["a"]) * 1e6).astype(int)
    for column, kept in ((serial, False), (people, True), (serial * 1000 + 83, False)):
        assert ("k" in define_problem(frame.assign(k=column)[["k", *frame]]).features) == kept


@pytest.mark.parametrize(("items", "highest", "cuts"), [(5, 1, [1]), (9, 3, [14]), (9, 3, [10, 15])])
def test_classes_that_are_bands_of_a_questionnaire(items, highest, cuts):
    answers = pd.DataFrame(np.random.default_rng(0).integers(0, highest + 1, (600, items))).add_prefix("q")
    bands = np.array(list("bca"))[np.searchsorted(cuts, answers.sum(axis=1))]
    assert left_out(plain(600).join(answers).assign(target=bands)) == set(answers)


@pytest.mark.parametrize(
    ("groups", "made"),
    [
        (150, lambda y, by: by.transform("median")),
        (150, lambda y, by: by.transform("sum")),
        (150, lambda y, by: (y / by.transform("sum")).round(5)),
        (4, lambda y, by: (y * (1 + by.ngroup()) ** 2 / 10).round(2)),
    ],
    ids=["median", "total", "share", "a rate for each"],
)
def test_other_figures_by_group(groups, made):
    frame = amounts(900).assign(area=np.char.mod("p%d", np.random.default_rng(0).integers(0, groups, 900)))
    assert left_out(frame.assign(k=made(frame["target"], frame["target"].groupby(frame["area"])))) == {"k"}


def test_growth_in_per_cent():
    frame = amounts().assign(day=pd.date_range("2020", periods=600))
    assert left_out(frame.assign(k=(100 * frame["target"].pct_change()).round(2))) == {"k"}


def test_a_refund_to_most_leavers_and_the_date_of_a_last_visit():
    frame, random = plain(600), np.random.default_rng(0)
    left = frame["target"] == "yes"
    assert left_out(frame.assign(k=random.gamma(2, 30, 600) * (left & (frame["c"] > -0.5)))) == {"k"}
    seen = pd.Timestamp("2024") - pd.to_timedelta(random.integers(0, 90, 600) + 90 * left, "D")
    assert define_problem(frame.assign(k=seen)).features == tuple("abcd")


def measured(rows=1200):
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.normal(50, 10, (rows, 4)).round(1), columns=["a", "b", "c", "target"])
    return frame.assign(few=random.choice(list("pqrst"), rows), many=[f"g{n}" for n in random.integers(0, 300, rows)])


@pytest.mark.parametrize(
    ("rule", "found"),
    [
        (lambda f: (f.a > 60) | (f.b < 42), {"a", "b"}),
        (lambda f: (f.a > 42) & (f.b > 45) & (f.c < 60), {"a", "b", "c"}),
        (lambda f: (f.a > 60) | (f.a < 40), {"a"}),
        (lambda f: (f.a + f.c / 5 > 70) | (f.b + f.target / 5 > 72), set()),
    ],
)
def test_limits_joined_by_or_and_by_and(rule, found):
    frame = measured()
    frame = frame.assign(target=rule(frame))[["a", "b", "target", *["c"] * bool(found)]]
    assert define_problem(frame, "target").evidence.leaking == found


@pytest.mark.parametrize(
    ("key", "made"),
    [
        ("few", lambda y: y.rank(ascending=False)),
        ("many", lambda y: y.rank(method="min")),
        ("few", lambda y: y.transform(lambda each: (each - each.mean()) / each.std())),
        ("many", lambda y: y.transform("max")),
        ("many", lambda y: y.transform("min")),
        ("many", lambda y: y.transform(lambda each: each / each.sum())),
    ],
)
def test_the_target_ranked_scaled_or_topped_within_groups(key, made):
    frame = measured()
    assert define_problem(frame.assign(made=made(frame.groupby(key)["target"])), "target").evidence.leaking == {"made"}


@pytest.mark.parametrize(("shift", "found"), [(0, {"peak"}), (1, set())])
def test_a_moving_peak_leaks_only_if_it_includes_the_row(shift, found):
    frame = measured().assign(peak=lambda f: f["target"].shift(shift).rolling(6).max())
    assert define_problem(frame, "target").evidence.leaking == found


@pytest.mark.parametrize("noise", [0.3, 1, 2])
def test_a_sensor_stays_however_small_the_groups(noise):
    frame = measured().assign(sensor=lambda f: f["target"] + noise * (f.c - 50) / 10).drop(columns="c")
    assert leaks(frame, target="target") == []


def test_a_limit_a_baseline_and_a_visit_number_are_not_made_from_the_target():
    frame = measured()
    seats = frame["many"].str[1:].astype(int) % 40 * 10 + 100
    assert leaks(frame.assign(seats=seats, target=(seats * frame.a / 58).round().clip(0, seats)), target="target") == []
    child = frame.index // 6
    height = (frame["target"] / 10).groupby(child).cumsum() + frame.a.groupby(child).transform("first")
    growth = frame[["b"]].assign(child=child, v=frame.index % 6, start=height.groupby(child).transform("first"))
    assert leaks(growth.assign(target=height), target="target") == []


@pytest.mark.parametrize(
    "summary",
    [
        lambda y: y.rolling(3).mean(),
        lambda y: y.rolling(5).median(),
        lambda y: y.expanding().mean(),
        lambda y: y.groupby(y.index // 30).cumsum(),
    ],
    ids=["mean", "median", "mean so far", "total for the month so far"],
)
def test_a_window_in_each_of_a_few_series_leaks_unless_it_ends_the_day_before(summary):
    random, (kind, day) = np.random.default_rng(0), np.divmod(np.arange(360), 120)
    y = pd.Series(random.normal(100, 15, 360).round(1))
    frame = pd.DataFrame({"kind": np.array(list("abc"))[kind], "when": np.datetime64("2024-01-01") + day})
    today = y.groupby(kind).transform(summary)
    frame = frame.assign(p=today, q=today.groupby(kind).shift(), target=y).sample(frac=1, random_state=0)
    assert define_problem(frame, "target").evidence.leaking == {"p"}


def test_a_column_that_is_nearly_always_zero_is_no_moving_minimum():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=2000), "target": random.integers(0, 10, 2000)})
    assert not define_problem(frame.assign(rare=-(np.arange(2000) % 700 == 50).astype(int))).evidence.leaks


def test_a_sum_picked_from_hundreds_of_columns_is_no_leak():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(110, 500))).add_prefix("g")
    assert not define_problem(frame.assign(target=np.arange(110) % 2), "target").evidence.leaks


def test_a_counter_is_no_running_total_of_a_yes_or_no():
    frame = plain(400, visit=np.arange(400) % 200).assign(target=lambda f: (f.target == "yes") * 1)
    assert not define_problem(frame, "target").evidence.leaks
