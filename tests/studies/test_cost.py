"""On a made-up clock: how near real estimates come is measured by `benchmarks.estimates`."""

import numpy as np
import pytest

import cvcore
from cvcore.analysis.wording import duration
from cvcore.studies import cost
from cvcore.techniques import KFold, LeaveOneOut, TimeOrdered
from tests.examples import messy_problem, plain_problem

ROWS = 64_000
LAWS = {
    "a fixed cost, then linear": lambda splits: (0.3 + 4e-5 * splits.train_sizes).sum(),
    "n log n": lambda splits: (0.002 + 1e-4 * splits.train_sizes * np.log(splits.train_sizes)).sum(),
    "quadratic": lambda splits: (0.002 + 3e-8 * splits.train_sizes**2.0).sum(),
    "a shortcut that shares its work": lambda splits: 0.002 + 1e-4 * splits.n_rows + 1e-6 * len(splits),
}


@pytest.fixture(scope="module")
def problem():
    random = np.random.default_rng(0)
    return plain_problem(random.normal(size=(ROWS, 1)), random.integers(0, 2, ROWS))


def on_clock(monkeypatch, law, spread=0.0):
    spent = []

    def timed(shared, seed):
        spent.append(law(shared[1]))
        return spent[-1], spread

    monkeypatch.setattr(cost, "run_tasks", lambda function, shared, tasks: [timed(shared, tasks[0])])
    return spent


@pytest.mark.parametrize("technique", [KFold(10), TimeOrdered(5), LeaveOneOut()], ids=str)
@pytest.mark.parametrize("law", LAWS)
def test_the_estimate_follows_how_the_time_grows(monkeypatch, problem, law, technique):
    spent = on_clock(monkeypatch, LAWS[law])
    ratio = cost.estimate(problem, "tree", technique).seconds / LAWS[law](technique.split(problem))
    assert 0.6 < ratio < 1.6
    assert sum(spent) < 2 * cost.MOST_PILOT_SECONDS


def test_cores_divide_only_the_work_that_can_be_spread(monkeypatch, problem):
    monkeypatch.setattr(cost, "CORES", 4)
    seconds = []
    for spread in (0, 1):
        on_clock(monkeypatch, LAWS["quadratic"], spread)
        seconds.append(cost.estimate(problem, "svm", KFold(10)).seconds)
    assert seconds[1] == pytest.approx(0.3 * seconds[0])


def test_a_subsample_is_offered_only_where_it_helps(monkeypatch, problem):
    on_clock(monkeypatch, LAWS["quadratic"])
    assert cost.estimate(problem, "svm", KFold(10)).quick_rows == 5_000
    on_clock(monkeypatch, lambda splits: 3.0 * len(splits))
    assert cost.estimate(problem, "svm", KFold(10)).quick_rows is None


def test_real_fits_are_timed():
    found = cost.estimate(messy_problem(), [cvcore.Model("forest", n_estimators=10), "tree"], KFold(3))
    forest, tree = found.pilots
    assert forest.timings[0] > 0 and tree.timings[0] > 0 and forest.spread > 0.1


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0.2, "1 second"), (43, "45 seconds"), (170, "3 minutes"), (7300, "2 hours"), (3e5, "3 days")],
)
def test_durations_are_round(seconds, words):
    assert duration(seconds) == words
