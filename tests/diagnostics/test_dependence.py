import numpy as np
import pandas as pd
import pytest

from benchmarks.detection import SCENARIOS, category, draft, run_scenario
from cvcore.problem import define_problem
from cvcore.techniques import recommend
from tests.problem.tables import log, panel, plain


def test_planted_faults_are_found_and_clean_tables_pass():
    seeds = range(500, 506)
    found, false = np.sum([run_scenario(name, seeds) for name in SCENARIOS], axis=0) / len(seeds)
    assert found / sum(fault is not None for _, fault in SCENARIOS.values()) >= 0.95
    assert false / len(SCENARIOS) <= 0.02


@pytest.mark.parametrize("name", [name for name in SCENARIOS if "without a clock" not in name])
def test_the_order_of_rows_and_columns_changes_nothing(name):
    frame = SCENARIOS[name][0](draft(3))
    designs = [define_problem(each, "out") for each in (frame, frame.sample(frac=1, random_state=0).iloc[:, ::-1])]
    first, second = (
        (each.structure, set(each.features), len(each.y), each.groups is None or sorted(each.groups.value_counts()))
        for each in designs
    )
    assert first == second


@pytest.mark.parametrize(
    ("name", "values", "grouped"),
    [
        ("patient_id", np.arange(200) // 2, True),
        ("SubjectNumber", np.arange(200) % 4, True),
        ("userid", np.arange(200) % 7, True),
        ("patient_nbr", np.arange(200) % 150 * 31, True),
        ("cust_no", np.arange(200) % 7, True),
        ("language_id", np.random.default_rng(0).integers(0, 30, 200), False),
        ("device", np.resize(["phone", "tablet", "laptop"], 200), False),
        ("family", np.arange(200) % 4, False),
        ("customer_age", np.arange(200) % 50, False),
        ("category_id", np.random.default_rng(0).integers(0, 30, 200), False),
    ],
)
def test_names_tell_entities_from_categories(name, values, grouped):
    problem = define_problem(plain(**{name: values}))
    assert (problem.structure == "groups") == grouped == (name not in problem.X)


def test_declining_groups_keeps_the_evidence():
    problem = define_problem(plain(patient_id=np.arange(200) // 4), groups=False)
    assert problem.groups is None and problem.structure == "independent"
    assert problem.evidence.entity.count == 50


@pytest.mark.parametrize("none", [np.nan, 0])
def test_rows_with_no_id_are_separate_cases(none):
    patient = pd.Series(np.arange(1000) // 3 + 1).where(np.arange(1000) < 60, none)
    problem = define_problem(plain(1000, patient_id=patient))
    assert problem.groups.value_counts().value_counts().to_dict() == {1: 940, 3: 20}
    assert "No “patient_id” in 940 rows: each counts as a separate case." in problem.notes
    assert recommend(problem).split(problem).test_sizes.max() < 120


@pytest.mark.parametrize("others", [30, 700])
def test_one_large_group_leaves_the_folds_as_even_as_it_can(others):
    site = np.where(np.arange(2000) < 600, -1, np.arange(2000) % others)
    problem = define_problem(plain(2000, k=site), groups="k")
    sizes = recommend(problem).split(problem).test_sizes
    assert sizes.max() < 2.5 * sizes.min()


def test_pupils_are_held_out_by_school_but_not_by_age():
    random, pupil = np.random.default_rng(0), np.arange(1200) // 3
    frame = plain(1200, p=pupil, q=pupil // 5, r=pupil // 20, s=random.integers(20, 40, 400)[pupil])
    for unit in "pqr":
        frame[["c", "d"]] += random.normal(size=(400, 2))[frame[unit]]
    problem = define_problem(frame)
    assert problem.groups.name == "r" and problem.features == (*"abcd", "s")


@pytest.mark.parametrize(("same_people", "count"), [(False, 120), (True, 40)])
def test_numbers_that_start_again_in_each_centre_take_two_columns(same_people, count):
    random = np.random.default_rng(0)
    centre, number = np.divmod(np.arange(480) // 4, 40)
    frame = plain(480, centre=centre, id=number + 1)
    frame[["c", "d"]] += (
        random.normal(0, 2, (120, 2))[frame.index // 4] + same_people * random.normal(0, 2, (40, 2))[number]
    )
    assert define_problem(frame).groups.nunique() == count
    chosen = define_problem(frame, groups=["id", "centre"])
    assert chosen.groups.nunique() == 120 and chosen.overrides["groups"] == ["centre", "id"]
    assert chosen.features == tuple("abcd")


def test_entities_that_share_copies_are_joined():
    frame = plain(file=[f"user_{row // 5}_{row % 5}" for row in range(200)])
    frame.loc[5:9, [*"abcd", "target"]] = frame.loc[0:4, [*"abcd", "target"]].to_numpy()
    frame[["a", "b", "c"]] += np.random.default_rng(0).normal(0, 3, (40, 3))[np.maximum(frame.index // 5, 1)]
    groups = define_problem(frame).groups
    assert groups.nunique() == 39 and groups[0] == groups[5]


def test_copies_count_even_under_new_identifiers():
    frame = pd.concat([plain()] * 2, ignore_index=True).assign(id=np.arange(400))
    assert define_problem(frame).groups.value_counts().eq(2).all()
    assert define_problem(frame, groups=False).structure == "independent"


def test_three_switches_repeat_by_chance():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.choice(["yes", "no"], (2000, 4)), columns=[*"abc", "target"])
    assert define_problem(frame).evidence.copies is None


@pytest.mark.parametrize(
    ("entity_effect", "trend", "options", "structure"),
    [
        (3, 4, {}, "time"),
        (0.2, 8, {}, "time"),
        (3, 4, {"time": "date"}, "time"),
        (3, 4, {"groups": False}, "time"),
        (0.2, 8, {"groups": "shop_id"}, "groups"),
        (0.2, 8, {"time": False}, "groups"),
        (3, 4, {"time": False, "groups": False}, "independent"),
    ],
)
def test_entities_against_time(entity_effect, trend, options, structure):
    problem = define_problem(panel(entity_effect, trend), **options)
    assert problem.structure == structure
    assert problem.evidence.entity and problem.evidence.timing


def test_missing_times_are_counted():
    frame = panel(0, 8).drop(columns="shop_id")
    problem = define_problem(frame.assign(date=frame["date"].mask(frame.index % 100 == 0)))
    assert problem.structure == "time"
    assert "No “date” in 8 rows: not used by time-ordered folds." in problem.notes


def test_a_model_year_or_a_birth_date_is_not_when_a_row_happened():
    random = np.random.default_rng(0)
    year = 2020 - random.poisson(5, 500)
    born = pd.Timestamp("1990") + pd.to_timedelta(year * 300 - 600_000, "D")
    frame = pd.DataFrame({"year": year, "birth_date": born, "price": year + random.normal(0, 2, 500)})
    assert define_problem(frame).structure == "independent"


def test_large_tables_are_sampled_without_losing_small_groups_or_neighbours():
    random, rows = np.random.default_rng(0), 120_000
    member = random.permutation(rows) // 3
    frame = plain(rows, k=member, when=pd.date_range("2020", periods=rows, freq="min"))
    frame[["c", "d"]] += random.normal(0, 2, (rows, 2))[member]
    frame["target"] = np.convolve(random.normal(size=rows), np.ones(3), "same")
    evidence = define_problem(frame).evidence
    assert (evidence.entity.count, evidence.timing.sign) == (40_000, "neighbours")


@pytest.mark.parametrize(
    "pattern",
    [
        "s{who}_{row}",
        "s{who}t{row}",
        "take{row}-s{who}",
        "a/s{who}/v{visit}/{row}",
        "x_{row}_s{who}_L",
        "S{who:02}{turn:02}",
    ],
)
def test_the_entity_is_found_inside_an_identifier(pattern):
    frame = plain(k=[pattern.format(who=row // 8, visit=row // 4 % 2, turn=row % 8, row=row) for row in range(200)])
    frame[["c", "d"]] += np.random.default_rng(0).normal(0, 2, (25, 2))[frame.index // 8]
    assert define_problem(frame).groups.value_counts().tolist() == [8] * 25


def test_a_prefix_that_is_the_class_is_not_an_entity():
    kind = np.random.default_rng(0).permutation(20)[np.arange(400) // 20]
    frame = plain(400, file=[f"k{row // 20}_{row}" for row in range(400)]).assign(target=np.char.mod("c%d", kind))
    assert define_problem(frame).structure == "independent"


@pytest.mark.parametrize(
    ("name", "start", "step", "timed"),
    [("k", 0, 1, False), ("day", 1, 1, True), ("k", 1.7e9, 3600, True), ("id", 0, 1, False)],
)
def test_a_number_is_time_unless_it_only_numbers_the_rows(name, start, step, timed):
    walk = np.random.default_rng(0).normal(size=200).cumsum()
    frame = plain(**{name: start + step * np.arange(200)}).assign(target=walk)
    assert (define_problem(frame).structure == "time") == timed


@pytest.mark.parametrize("names", [("Chick", "Time"), ("u", "v")])
@pytest.mark.parametrize("subjects", [8, 40])
def test_growth_curves_are_tested_on_new_subjects(names, subjects):
    random = np.random.default_rng(0)
    who, when = np.divmod(np.arange(subjects * 6), 6)
    weight = 20 * when + random.normal(0, 10, subjects)[who] + random.normal(0, 3, len(who))
    frame = pd.DataFrame({names[0]: who, names[1]: when, "target": weight}).sample(frac=0.85, random_state=0)
    problem = define_problem(frame)
    assert (problem.structure, problem.groups.name, problem.features) == ("groups", names[0], names[1:])


def test_a_dose_crossed_with_blocks_stays_a_feature():
    block, dose = np.divmod(np.arange(32), 8)
    frame = pd.DataFrame({"u": dose, "v": block, "target": dose + np.random.default_rng(0).normal(size=32)})
    assert define_problem(frame).features == ("u", "v")


@pytest.mark.parametrize("name", ["Kundennummer", "ID cliente", "Customer"])
def test_customers_are_known_by_name_in_other_languages_too(name):
    who = np.random.default_rng(0).choice([first + last for first in "ABCDEFGH" for last in "aeiou"], 200)
    assert define_problem(plain(**{name: who})).evidence.entity.noun == "customer"


def test_a_single_copy_stays_with_its_original():
    frame = plain(1000)
    groups = define_problem(pd.concat([frame, frame[:1]], ignore_index=True)).groups
    assert groups[0] == groups[1000] and groups.nunique() == 1000


@pytest.mark.parametrize(
    "clock", [{"Jahr": 2020 + np.arange(36) // 12}, {"when": pd.date_range("2020", periods=24, freq="MS")}]
)
def test_a_short_series_with_a_trend_is_tested_forward(clock):
    frame = pd.DataFrame(clock)
    noise = np.random.default_rng(0).normal(size=(2, len(frame)))
    assert define_problem(frame.assign(x=noise[0], target=frame.index + 2 * noise[1])).structure == "time"


def test_one_patient_who_came_back_stays_together():
    assert define_problem(plain(patient_id=np.arange(200) % 199)).groups.nunique() == 199


@pytest.mark.parametrize(
    "name", ["hire_date", "DateHired", "Start Date", "Eintrittsdatum", "last_login", "signup_date", "release_date"]
)
def test_a_date_that_is_an_age_stays_a_feature_in_ordinary_folds(name):
    days = np.random.default_rng(0).integers(0, 7000, 200)
    frame = plain(**{name: pd.Timestamp("2000") + pd.to_timedelta(days, "D")}, department=np.resize(list("pqr"), 200))
    frame["target"] = frame["a"] - days / 2000
    problem = define_problem(frame)
    assert problem.structure == "independent" and name in problem.features
    assert define_problem(frame.rename(columns={name: "order_date"})).structure == "time"


def test_evenly_spread_years_are_an_age_among_cars():
    frame = plain(year=2005 + np.arange(200) // 10).assign(target=lambda f: f["a"] + f["year"] / 3)
    assert define_problem(frame).structure == "time"
    assert define_problem(frame.rename(columns={"b": "mileage", "c": "engine size"})).structure == "independent"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Time (s)", np.arange(200) * 0.5),
        ("week", [f"{2020 + week // 52}-W{week % 52 + 1:02}" for week in range(200)]),
        ("season", [f"{2000 + row // 10}/{row // 10 + 1:02}" for row in range(200)]),
        ("k", pd.date_range("2020", periods=200).strftime("%Y%m%d").astype(int)),
    ],
)
def test_time_as_people_write_it(name, values):
    problem = define_problem(plain(**{name: values}).assign(target=lambda f: f["a"] + f.index / 40))
    assert (problem.structure, problem.time.name) == ("time", name)


def test_file_order_is_time_in_a_log_but_not_in_a_sorted_export():
    assert (define_problem(log()).structure, define_problem(log()).time) == ("time", None)
    assert define_problem(log(), time=False).structure == "independent"
    frame = plain().assign(b=lambda f: f.a + f.b / 9, c=lambda f: f.a + f.c / 9, target=lambda f: f.a**2 + f.d / 20)
    for order in ("a", "target"):
        assert define_problem(frame.sort_values(order).drop(columns="d")).evidence.timing is None


def test_the_entity_is_found_in_the_first_digits_of_a_number_but_not_of_a_counter():
    frame = plain(sample_id=(np.arange(200) // 8 + 100) * 100 + np.arange(200) % 8 + 1)
    frame[["c", "d"]] += np.random.default_rng(0).normal(0, 2, (25, 2))[frame.index // 8]
    assert define_problem(frame).groups.value_counts().tolist() == [8] * 25
    assert define_problem(frame.assign(sample_id=frame.index + 1000)).groups is None


def test_other_names_for_the_entity_are_not_features():
    who = np.arange(200) // 4
    frame = plain(patient_id=who, called=np.char.mod("name %d", who * 7), eye_id=np.arange(200) // 2, born=who + 1950)
    assert define_problem(frame).features == (*"abcd", "born")


def test_copies_count_even_under_new_dates():
    stamps = pd.Timestamp("2024") + pd.to_timedelta(np.random.default_rng(0).permutation(400), "h")
    frame = pd.concat([plain()] * 2, ignore_index=True).assign(imported=stamps)
    assert define_problem(frame).groups.value_counts().eq(2).all()


@pytest.mark.parametrize("seed", [2143, 2199, 2314, 2460, 2647])
def test_a_coded_category_that_moves_a_feature_or_two_is_not_an_entity(seed):
    assert define_problem(category(draft(seed)), "out").evidence.entity is None


@pytest.mark.parametrize(("name", "values"), [("unit", ["kg", "each", "box", "litre", "m"]), ("time", range(5, 35, 5))])
def test_a_short_list_of_kinds_or_durations_is_an_ordinary_feature(name, values):
    level = np.random.default_rng(0).integers(0, len(values), 200)
    problem = define_problem(plain(**{name: np.array(values)[level]}).assign(target=lambda f: f["a"] + level))
    assert problem.structure == "independent" and name in problem.X


def test_a_trend_in_scattered_dates_is_time_in_any_row_order():
    random = np.random.default_rng(0)
    days = random.integers(0, 7000, 400)
    frame = plain(400, k=pd.Timestamp("2000") + pd.to_timedelta(days, "D"))
    frame["target"] = frame["a"] + days / 1500 + random.normal(0, 0.2, 400)
    assert define_problem(frame).structure == define_problem(frame.sort_values("k")).structure == "time"


def test_years_that_start_again_for_each_series_are_time():
    year = np.concatenate([np.arange(1950, 2000), np.arange(1970, 2000, 2)])
    assert define_problem(plain(65, year=year).assign(target=lambda f: f.a + year / 5)).structure == "time"


def test_sixteen_years_are_enough_to_show_a_trend():
    assert define_problem(
        plain(16, year=np.arange(2000, 2016)).assign(target=lambda f: f.year + f.a * f.b)
    ).evidence.timing


def test_a_few_series_that_wander_apart_are_tested_forward():
    random = np.random.default_rng(0)
    city, year = np.divmod(np.arange(120), 30)
    frame = pd.DataFrame({"city": np.array(list("pqrs"))[city], "year": year + 1990})
    steps = random.normal(size=(4, 30))
    assert define_problem(frame.assign(target=100 * city + steps.cumsum(axis=1).ravel())).structure == "time"
    assert define_problem(frame.assign(target=100 * city + steps.ravel())).evidence.timing.sign == "panel"


def test_a_log_may_hold_whole_numbers():
    assert define_problem((log() * 10).round().astype(int)).structure == "time"


def test_a_row_number_in_a_file_sorted_along_a_curve_is_not_time():
    frame = plain().assign(target=lambda f: f.a**2 + f.b / 3).sort_values("a").assign(k=np.arange(200))
    assert define_problem(frame).evidence.timing is None


@pytest.mark.parametrize(("name", "count"), [("ID", 10), ("Subject", 6), ("patient_num", 40)])
def test_a_few_numbered_subjects_stay_together(name, count):
    assert define_problem(plain(120, **{name: np.arange(120) % count})).groups.nunique() == count


@pytest.mark.parametrize("name", ["quarter_num", "week"])
def test_a_period_that_repeats_is_not_an_entity(name):
    frame = plain(**{name: np.arange(200) // 5 * 37})
    frame[list("abcd")] += np.random.default_rng(0).normal(0, 2, (40, 4))[frame.index // 5]
    assert define_problem(frame).evidence.entity is None


def test_a_follow_up_time_is_not_a_clock():
    days = np.random.default_rng(0).integers(1, 300, 200)
    assert define_problem(plain(time=days).assign(target=lambda f: f.a + days / 100)).structure == "independent"


def test_a_year_long_before_another_is_an_age():
    random = np.random.default_rng(0)
    frame = plain(400, u=random.integers(1950, 2006, 400), v=random.integers(2006, 2011, 400))
    assert define_problem(frame.assign(target=frame.a + frame.u / 10)).structure == "independent"
    assert define_problem(frame.assign(target=frame.a + frame.u / 50 + frame.v)).time.name == "v"


def test_lagged_columns_show_time_in_any_row_order():
    returns = np.random.default_rng(0).normal(size=602)
    frame = pd.DataFrame(
        {"k": 2001 + np.arange(600) // 100, "u": returns[:-2], "v": returns[1:-1], "target": returns[2:]}
    )
    assert define_problem(frame.sample(frac=1, random_state=0)).evidence.timing.sign == "lag"


def test_a_category_is_not_an_entity_for_having_an_abbreviation():
    kind = np.arange(200) % 20
    frame = plain(k=np.char.mod("kind %d", kind), short=np.char.mod("K%d", kind))
    assert define_problem(frame).structure == "independent"


def test_twins_and_blank_rows_with_other_targets_are_not_copies():
    frame = plain(300).assign(target=lambda f: f.a + f.b)
    twins, blank = frame.copy(), frame.copy()
    twins.loc[:2, list("abcd")] = frame.loc[3:5, list("abcd")].to_numpy()
    blank.loc[:20, list("abcd")] = np.nan
    assert define_problem(twins).evidence.copies is None and define_problem(blank).evidence.copies is None
    assert define_problem(pd.concat([frame, frame.assign(target=frame.c)], ignore_index=True)).evidence.copies


SERIALS = {
    "ten codes": (lambda random: random.integers(0, 10, 600), "S{:02}".format),
    "long numbers": (lambda random: random.integers(0, 40, 600), lambda unit: 100_003 + unit * 7919**2 % 899_981),
    "few repeats": (lambda random: random.integers(0, 1200, 600), "A{:05}".format),
    "mostly blank": (lambda random: random.integers(0, 90, 600), lambda unit: f"C{unit}" if unit < 30 else None),
}


@pytest.mark.parametrize("name", SERIALS)
def test_keys_of_one_form_are_entities_if_their_rows_are_alike(name):
    random, (draw, write) = np.random.default_rng(0), SERIALS[name]
    units = draw(random)
    frame = plain(600, key=list(map(write, units)))
    assert define_problem(frame, "target").evidence.entity is None
    frame[list("abcd")] += random.normal(size=(1200, 4))[units]
    assert define_problem(frame, "target").evidence.entity.column == "key"


def test_a_few_coded_treatments_stay_a_feature():
    arm = np.arange(300) % 6
    frame = plain(300, arm=[f"T{each}" for each in arm]).assign(target=lambda f: f.a + np.sin(3 * arm))
    assert "arm" in define_problem(frame, "target").features


def test_a_year_and_month_in_six_digits_is_time():
    month = np.random.default_rng(0).integers(0, 36, 200)
    problem = define_problem(plain(c1=(2020 + month // 12) * 100 + month % 12 + 1).assign(target=lambda f: f.a + month))
    assert problem.structure == "time" and problem.cadence.step_name == "month"
    assert np.ptp(problem.X["c1 (trend)"] - month) == 0
