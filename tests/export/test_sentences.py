"""Every figure and comparison in the walkthrough is true of the result, whatever the table, model and folds."""

import re

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore import techniques as t
from cvcore.analysis import can_decide
from cvcore.charts import LIGHT
from cvcore.export import appendix_sections, walkthrough
from tests.export.claims import Facts, unchecked

SEEDS = range(36)
TABLES = ("useful", "useless", "tiny", "lopsided")
MODELS = {
    "classification": ("logistic", "knn", "tree", "naive_bayes", "svm", "lda"),
    "regression": ("ridge", "knn", "tree", "linear", "baseline"),
}
TECHNIQUES = (
    *(t.KFold(3), t.KFold(3, repeats=2), t.StratifiedKFold(3), t.HoldOut(), t.HoldOut(shuffle=False)),
    *(t.LeaveOneOut(), t.Bootstrap(3), t.GroupKFold(3), t.TimeOrdered(3)),
)
AIMS = ({"miss_cost": 4}, {"top_share": 0.2}, {"min_recall": 0.8})


def problem_of(kind, n_classes, random, **structure):
    """Green rows are noisier, so that there is a weak subgroup. A lopsided target has a rare class, or a heavy tail."""
    n_rows = random.integers(12, 20) if kind == "tiny" else random.integers(90, 500)
    a, b = random.normal(size=(2, n_rows))
    colour = random.choice(["red", "green", "blue"], n_rows)
    signal = (a - b) * (kind != "useless") + random.normal(size=n_rows) * np.where(colour == "green", 2, 0.3)
    if n_classes:
        edges = np.linspace(0.9 if kind == "lopsided" else 0, 1, n_classes + 1)[1:-1]
        y = np.array(["no", "yes", "maybe"])[np.searchsorted(np.quantile(signal, edges), signal)]
    else:
        y = np.exp(2 * signal) if kind == "lopsided" else signal * 10.0 ** random.integers(-3, 5)
    frame = pd.DataFrame({"a": a, "b": b, "colour": colour, "site": np.arange(n_rows) % 6, "step": np.arange(n_rows)})
    frame["a"] = frame.a.mask(random.random(n_rows) < 0.05)
    task = "classification" if n_classes else "regression"
    return cvcore.define_problem(frame.assign(y=y), "y", task=task, features=["a", "b", "colour"], **structure)


def stories(seed):
    """Yield a walkthrough for each metric. The first is by the default one, with its audit and its columns."""
    random = np.random.default_rng(seed)
    n_classes = (2, 0, 3)[seed % 3]
    technique = random.choice([each for each in TECHNIQUES if n_classes or not isinstance(each, t.StratifiedKFold)])
    groups, time = isinstance(technique, t.GroupKFold) and "site", isinstance(technique, t.TimeOrdered) and "step"
    problem = problem_of(TABLES[seed // 3 % len(TABLES)], n_classes, random, groups=groups, time=time)
    model = cvcore.Model(key := str(random.choice(MODELS[problem.task])), **{"n_neighbors": 3} if key == "knn" else {})
    if isinstance(technique, t.LeaveOneOut):
        problem = problem.take(np.arange(min(len(problem.y), 40)))
    result = cvcore.evaluate(problem, model, technique, seed, interval=random.choice([None, None, "corrected_t"]))
    decision = cvcore.decide(result, **random.choice(AIMS)) if can_decide(result) and seed % 2 else None
    yield walkthrough(result, decision=decision, findings=cvcore.audit(result, measure=False))
    for metric in result.metrics:
        yield walkthrough(result, metric=metric, findings=[], importance=False)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_sentence_is_true(seed):
    for story in (found := list(stories(seed))):
        facts = Facts(story.subject)
        quoted_whole = (*facts.score.caveats, *facts.result.splits.notes, *story.subject.warning)
        quoted_whole += getattr(story.subject.importance, "notes", ())
        for sentence in (each for step in story.steps for each in (step.answer, *step.details)):
            assert not re.search(r"\b(nan|inf|None|True|False)\b|\b1 (rows|groups|mistakes)\b", sentence), sentence
            if not sentence.endswith(quoted_whole) and not re.search(r" has no [\w² ]+ here\. ", sentence):
                assert not re.search(r"\d", unchecked(facts, sentence)), f"a figure has no check: {sentence!r}"

    parts = [part for section in appendix_sections(found[0].subject) for part in section.parts]
    written = [part if isinstance(part, str) else part.to_csv(na_rep="nan") for part in parts if not callable(part)]
    assert not re.search(r"\b(nan|inf|None)\b", " ".join(written))
    assert all(chart(LIGHT).data for chart in [*parts, *(step.chart for step in found[0].steps)] if callable(chart))
