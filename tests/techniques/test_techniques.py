import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn import model_selection as sk

from cvcore import InputError
from cvcore import techniques as ours
from tests.examples import messy_problem, plain_problem

SEED = 7


def numbered(n_rows):
    random = np.random.default_rng(0)
    return plain_problem({"x": random.normal(size=n_rows)}, random.lognormal(size=n_rows))


@pytest.mark.parametrize(
    ("technique", "splitter"),
    [
        (ours.HoldOut(0.3), sk.ShuffleSplit(1, test_size=0.3, random_state=SEED)),
        (
            ours.HoldOut(0.3, stratify=True, repeats=2),
            sk.StratifiedShuffleSplit(2, test_size=0.3, random_state=SEED),
        ),
        (ours.KFold(4, shuffle=False), sk.KFold(4)),
        (ours.KFold(4), sk.KFold(4, shuffle=True, random_state=SEED)),
        (ours.KFold(4, repeats=3), sk.RepeatedKFold(n_splits=4, n_repeats=3, random_state=SEED)),
        (ours.StratifiedKFold(4), sk.StratifiedKFold(4, shuffle=True, random_state=SEED)),
        (
            ours.StratifiedKFold(4, repeats=2),
            sk.RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=SEED),
        ),
        (ours.LeaveOneOut(), sk.LeaveOneOut()),
        (ours.LeavePOut(2), sk.LeavePOut(2)),
        (ours.GroupKFold(3), sk.GroupKFold(3)),
        (ours.GroupKFold(3, shuffle=True), sk.GroupKFold(3, shuffle=True, random_state=SEED)),
        (ours.GroupKFold(3, stratify=True), sk.StratifiedGroupKFold(3)),
        (ours.LeaveOneGroupOut(), sk.LeaveOneGroupOut()),
        (ours.MonteCarlo(5, 0.2), sk.ShuffleSplit(5, test_size=0.2, random_state=SEED)),
        (ours.TimeOrdered(4, gap=2), sk.TimeSeriesSplit(4, gap=2)),
        (ours.TimeOrdered(4, sliding=True), sk.TimeSeriesSplit(4, max_train_size=12)),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_a_seed_gives_the_folds_of_scikit_learn(technique, splitter):
    problem = replace(messy_problem(n_classes=3), time=None)
    groups = problem.groups if "Group" in type(splitter).__name__ else None
    expected = list(splitter.split(problem.X, problem.y, groups))
    assert technique.fits(problem) == len(expected)
    for pair, theirs in zip(technique.split(problem, SEED), expected, strict=True):
        assert [side.tolist() for side in pair] == [side.tolist() for side in theirs]


def test_leave_one_out_takes_space_in_proportion_to_the_rows():
    splits = ours.LeaveOneOut().split(numbered(100_000))
    assert len(pickle.dumps(splits)) < 2_000_000
    assert (len(splits), len(splits.train(99_999)), splits.test(99_999).tolist()) == (
        100_000,
        99_999,
        [99_999],
    )


def test_leave_p_out_past_the_limit_is_a_labelled_seeded_sample():
    problem = numbered(569)
    splits = ours.LeavePOut(2).split(problem, 1)
    assert "sample of 5,000 of 161,596" in splits.name
    assert len({tuple(splits.test(fold)) for fold in range(len(splits))}) == 5000 == ours.LeavePOut(2).fits(problem)
    assert np.array_equal(splits.test_rows, ours.LeavePOut(2).split(problem, 1).test_rows)
    assert not np.array_equal(splits.test_rows, ours.LeavePOut(2).split(problem, 2).test_rows)


def test_a_numeric_target_is_stratified_by_quantile():
    problem = numbered(200)
    deciles = problem.y.to_numpy().argsort().argsort() // 20
    for _, test in ours.StratifiedKFold(5).split(problem):
        assert np.bincount(deciles[test]).tolist() == [4] * 10


@pytest.mark.parametrize("technique", [ours.TimeOrdered(1), ours.TimeOrdered(4, sliding=True, gap=2)])
def test_unsorted_tied_and_missing_times_never_cross(technique):
    problem = messy_problem()
    problem = replace(problem, time=problem.time.mask(problem.time.index < 3))
    splits = technique.split(problem)
    assert "3 rows" in splits.notes[0]
    for train, test in splits:
        assert problem.time.iloc[train].max() + technique.gap < problem.time.iloc[test].min()
        assert min(train.min(), test.min()) >= 3


def test_repeated_group_folds_differ_and_keep_groups_whole():
    problem = messy_problem()
    splits = ours.GroupKFold(3, stratify=True, repeats=3).split(problem)
    assert len({splits.test(fold).tobytes() for fold in range(9)}) > 3
    for train, test in splits:
        assert not set(problem.groups.iloc[train]) & set(problem.groups.iloc[test])


def test_the_bootstrap_tests_the_rows_that_it_did_not_draw():
    splits = ours.Bootstrap(20).split(numbered(500))
    assert splits.test_sizes.mean() / 500 == pytest.approx(1 / math.e, abs=0.02)
    for train, test in splits:
        assert len(train) == 500
        assert set(test) == set(range(500)) - set(train)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ours.KFold(61), "only 60"),
        (lambda: ours.KFold(1), "from 2 to"),
        (lambda: ours.KFold(2.5), "whole number"),
        (lambda: ours.KFold(3, shuffle=False, repeats=2), "all be the same"),
        (lambda: ours.StratifiedKFold(40), "largest has 30"),
        (lambda: ours.GroupKFold(7), "7 groups, but there are only 6"),
        (lambda: ours.HoldOut(0.99), "none to train on"),
        (lambda: ours.HoldOut(0.01, stratify=True), "cannot hold all 2 classes"),
        (lambda: ours.LeavePOut(60), "none to train on"),
        (lambda: ours.TimeOrdered(40), "distinct times"),
        (lambda: ours.TimeOrdered(3, gap=50), "gap below"),
        (lambda: ours.Given([([0, 1], [1, 2])]), "no row may be both"),
    ],
)
def test_impossible_splits_name_the_cause(make, message):
    with pytest.raises(InputError, match=message):
        make().split(messy_problem())


def test_grouped_techniques_need_groups():
    with pytest.raises(InputError, match="Choose a group column"):
        ours.LeaveOneGroupOut().split(numbered(20))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((300, 200), ours.StratifiedKFold(10)),
        ((300, 6), ours.StratifiedKFold(5)),
        ((9, 5), ours.StratifiedKFold(5, repeats=3)),
        ((30_000, 30_000), ours.StratifiedKFold(5)),
    ],
)
def test_the_recommendation_suits_the_size_and_the_rarest_class(counts, expected):
    y = np.repeat(["a", "b"], counts)
    assert ours.recommend(plain_problem({"x": np.random.default_rng(0).normal(size=len(y))}, y)) == expected


@pytest.mark.parametrize("n_rows", [60, 300, 30_000])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_copies_stay_together_in_folds_that_are_still_stratified_and_shuffled(n_rows, task):
    x = np.random.default_rng(0).normal(size=(n_rows, 3))
    y = np.arange(n_rows) >= 0.8 * n_rows if task == "classification" else np.arange(n_rows) ** 1.5
    x[1:4], y[1:4] = x[0], y[0]
    problem = plain_problem(x, y, groups=None)
    technique, without = ours.recommend(problem), ours.recommend(plain_problem(x, y))
    assert (technique.k, technique.repeats) == (without.k, without.repeats)
    splits = technique.split(problem)
    assert not splits.notes and not np.array_equal(splits.test_rows, technique.split(problem, 1).test_rows)
    for _, test in splits:
        assert np.count_nonzero(test < 4) in (0, 4)
        assert np.count_nonzero(test >= 0.8 * n_rows) == pytest.approx(0.2 * n_rows / technique.k, abs=1)


def test_many_unequal_groups_are_dealt_into_even_folds():
    random = np.random.default_rng(0)
    member = np.repeat(np.arange(3000), random.geometric(0.2, 3000))
    y = (random.random(3000) < 0.03)[member]
    problem = plain_problem({"x": random.normal(size=len(y)), "who": member}, y, groups="who")
    for train, test in ours.recommend(problem).split(problem):
        assert not set(member[train]) & set(member[test])
        assert (len(test), y[test].mean()) == pytest.approx((len(y) / 10, y.mean()), rel=0.3)
