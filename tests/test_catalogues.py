"""What docs/architecture.md promises: a new model, technique or metric is one entry, and the rest follows."""

from dataclasses import dataclass

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import cross_val_score
from sklearn.tree import ExtraTreeRegressor

import cvcore
from cvcore.models import MODELS, Family, models_for
from cvcore.scoring import METRICS, Metric, losses
from cvcore.studies.cost import estimate
from cvcore.techniques import TECHNIQUES, Splits, Technique
from cvcore.techniques.technique import FOLDS, adjustable
from tests.examples import assert_same_as_refit, messy_problem
from tests.export.running import assert_reproduced, run_scripts


@pytest.fixture
def toys(monkeypatch):
    family = Family("Random tree", "Asks at random.", regressor=ExtraTreeRegressor, search={"max_depth": (1, 4)})
    monkeypatch.setitem(MODELS, "random_tree", family)

    halved = losses.MeanError(lambda made: abs(made.actual - made.predicted) / 2)
    pinball = Metric(
        "pinball",
        "Pinball",
        "Half its miss.",
        "regression",
        halved,
        "",
        metrics.mean_pinball_loss,
        higher_is_better=False,
    )
    monkeypatch.setitem(METRICS, "pinball", pinball)

    @dataclass(frozen=True)
    class Dealt(Technique):
        key, title = "dealt", "Dealt like cards"
        use = pros = cons = "A toy."
        k: int = adjustable(FOLDS, default=3)

        def fits(self, problem):
            return self.k

        def _split(self, problem, seed):
            rows = np.arange(len(problem.y))
            return Splits.from_tests(len(rows), [rows[start :: self.k] for start in range(self.k)])

    yield
    del TECHNIQUES["dealt"]


def test_a_new_model_technique_and_metric_are_evaluated_tuned_and_exported(toys, tmp_path):
    problem = messy_problem("regression")
    assert "random_tree" in models_for(problem.task)
    tuned = cvcore.Tuned("random_tree", metric="pinball", inner=2)
    result = cvcore.evaluate(problem, ["random_tree", tuned], TECHNIQUES["dealt"]())

    assert estimate(problem, tuned, result.technique).seconds > 0

    scorer = metrics.make_scorer(metrics.mean_pinball_loss)
    for model in result.models[:2]:
        assert_same_as_refit(result, model)
        expected = cross_val_score(result.pipeline(model), problem.X, problem.y, cv=result.splits, scoring=scorer)
        row = result.summary.set_index(["model", "metric"]).loc[model, "pinball"]
        assert row.low < row.estimate == pytest.approx(expected.mean())

    assert_reproduced(result, run_scripts({"toys": result}, tmp_path)["toys"])
    assert b'"pinball"' in cvcore.to_csv(result, "fold_scores")
    report = cvcore.to_html(result, metric="pinball")
    assert all(words in report for words in ("Random tree", "dealt like cards", "Half its miss."))
