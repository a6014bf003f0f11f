import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

import cvcore
from cvcore import InputError
from cvcore.problem.cadence import find_cadence
from cvcore.studies.subsample import subsample
from cvcore.techniques import KFold, TimeOrdered, recommend


def dated(times, y=None):
    random = np.random.default_rng(0)
    y = random.normal(size=len(times)) if y is None else y
    frame = pd.DataFrame({"period": times, "x": random.normal(size=len(times)), "y": y})
    return cvcore.define_problem(frame, "y", time="period")


def days(count, each=1):
    return pd.date_range("2022-01-01", periods=count).repeat(each)


@pytest.mark.parametrize(("gap", "sliding"), [(0, False), (3, False), (2, True)])
def test_a_horizon_counts_distinct_times_as_scikit_learn_counts_rows(gap, sliding):
    problem = dated(np.random.default_rng(1).permutation(days(120, each=3)))
    distinct = np.unique(problem.time)
    theirs = TimeSeriesSplit(5, test_size=14, gap=gap, max_train_size=50 - gap if sliding else None).split(distinct)
    splits = TimeOrdered(5, sliding, gap, horizon=14).split(problem)
    assert splits.name.startswith("5 time-ordered folds of 14 days")
    for fold, periods in zip(splits, theirs, strict=True):
        for rows, period in zip(fold, periods, strict=True):
            assert sorted(rows) == np.flatnonzero(problem.time.isin(distinct[period])).tolist()


@pytest.mark.parametrize(
    ("times", "duration", "season"),
    [
        (days(731), "28 days", ("week", 7)),
        (pd.date_range("2020-01-31", periods=36, freq="ME"), "3 months", ("year", 12)),
        (pd.date_range("2020-01-06", periods=160, freq="7D"), "13 weeks", ("year", 52)),
        (pd.date_range("2020-03-01", periods=2000, freq="h", tz="Europe/Paris"), "7 days", ("day", 24)),
        (pd.bdate_range("2020-01-01", periods=200), "about 20 days", ("week", 7)),
        ([f"{year} Q{part}" for year in range(2000, 2012) for part in (1, 2, 3, 4)], "4 quarters", ("year", 4)),
        (days(100).strftime("%Y%m%d").astype(int), "7 days", ("week", 7)),
        (np.round(2000 + np.arange(130) / 12, 3), "12 months", ("year", 12)),
        (np.arange(1980, 2010), "2 years", None),
        (np.arange(300), "20 steps", None),
    ],
)
def test_the_default_horizon_and_the_season_come_from_the_times(times, duration, season):
    problem = dated(times)
    splits = recommend(problem).split(problem)
    assert splits.name.endswith(f"folds of {duration}")
    assert splits.train_sizes[0] >= len(times) / 2
    assert problem.cadence.season == season


def test_irregular_times_have_no_season():
    seconds = np.random.default_rng(0).integers(0, 10**8, 500)
    assert find_cadence(pd.Series(pd.to_datetime(seconds, unit="s"))).season is None


@pytest.mark.parametrize("first", [110, 260, 340])
def test_folds_start_once_every_class_has_occurred(first):
    rows = np.arange(400)
    problem = dated(days(400), ((rows >= first) & (rows % 5 == 0)).astype(int))
    for technique in (recommend(problem), TimeOrdered(5), TimeOrdered(12, horizon=30)):
        splits = technique.split(problem)
        assert len(splits) == technique.fits(problem)
        assert set(problem.y.iloc[splits.train(0)]) == {0, 1}
    assert "before every class had occurred" in splits.notes[0]


def test_a_class_that_comes_too_late_is_named_without_advice_to_shuffle():
    problem = dated(days(100), np.where(np.arange(100) >= 95, "failed", "fine"))
    with pytest.raises(InputError, match=r"“failed” first occurs too late .* horizon of 4 or less"):
        TimeOrdered(3, horizon=10).split(problem)


@pytest.mark.parametrize(("horizon", "message"), [(0, "whole number"), (2.5, "whole number"), (30, "shorter horizon")])
def test_an_impossible_horizon_is_refused(horizon, message):
    with pytest.raises(InputError, match=message):
        TimeOrdered(5, horizon=horizon).split(dated(days(100)))


@pytest.mark.parametrize("part", [slice(0, 10), slice(1, 3), slice(None, None, -2), slice(4, 2)])
@pytest.mark.parametrize("technique", [KFold(5), TimeOrdered(5)])
def test_splits_slice_like_a_list(technique, part):
    splits = technique.split(dated(days(60)))
    listed = [[side.tolist() for side in fold] for fold in splits]
    assert [[side.tolist() for side in fold] for fold in splits[part]] == listed[part]


def test_a_subsample_is_cut_at_the_same_dates_as_the_whole():
    whole, technique = dated(days(2000)), TimeOrdered(5, horizon=150)
    sample = subsample(whole, 200)
    splits = technique.for_sample(whole, sample).split(sample)
    assert abs(sample.time.iloc[splits.test(0)].min() - whole.time.iloc[1250]).days <= 10
    assert "about 5 months" in splits.name
