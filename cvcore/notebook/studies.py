"""Comparisons, searches and studies: the conclusion, and the figures that it rests on."""

from collections.abc import Iterator

import pandas as pd

from cvcore.analysis.comparison import ModelComparison
from cvcore.analysis.runs import RunComparison
from cvcore.analysis.wording import gap_in_words
from cvcore.notebook.markup import caption, display, headline, paragraph, table
from cvcore.notebook.results import scores_table
from cvcore.scoring import Metric
from cvcore.studies.curve import LearningCurve
from cvcore.studies.importance import Importance
from cvcore.studies.permutation import PermutationTest
from cvcore.studies.sweep import Sweep
from cvcore.studies.technique_comparison import TechniqueComparison
from cvcore.tuning.nested import Nested
from cvcore.tuning.tune import Tuning


def _written(frame: pd.DataFrame, metric: Metric, labels: dict[str, str], scores: dict[str, str]) -> str:
    """Return a table of these columns, each under its heading, with the scores written as `metric` writes them."""
    written = frame.assign(**{name: frame[name].map(metric.format) for name in scores})
    return table(written[[*labels, *scores]].set_axis([*labels.values(), *scores.values()], axis=1))


@display(ModelComparison)
def _models(found: ModelComparison) -> Iterator[str]:
    yield headline(found.conclusion)
    yield caption(found.correction)
    yield scores_table(found.result, found.ranking.model.tolist(), found.metric)
    yield table(found.pairs_in_words(), noun="pair")


@display(RunComparison)
def _runs(found: RunComparison) -> Iterator[str]:
    yield headline(found.conclusion)
    yield paragraph(found.details)
    scores = [f"{score.metric.title} {score}" for score in found.scores]
    lines = [("Score", *scores), *found.changes.itertuples(index=False, name=None)]
    yield table(pd.DataFrame(lines, columns=["", *found.names]))


@display(TechniqueComparison)
def _techniques(found: TechniqueComparison) -> Iterator[str]:
    yield headline(found.conclusion)
    frame = found.table.assign(fair=found.table.fair.map({True: "Yes", False: "No"}))
    scores = {"mean": found.metric.title, "low": "Lowest over seeds", "high": "Highest"}
    yield _written(frame, found.metric, {"technique": "Technique", "fair": "Suits these rows"}, scores)
    yield caption(*found.notes)


@display(Sweep)
def _sweep(found: Sweep) -> Iterator[str]:
    yield from (headline(found.conclusion), table(found.in_words()), caption(*found.notes))


@display(LearningCurve)
def _curve(found: LearningCurve) -> Iterator[str]:
    yield headline(found.conclusion)
    scores = {"score": found.metric.title, "low": "95% interval from", "high": "to", "training": "On its training rows"}
    yield _written(found.table, found.metric, {"training_rows": "Training rows"}, scores)
    yield caption(*found.notes)


@display(PermutationTest)
def _permutations(found: PermutationTest) -> Iterator[str]:
    yield from (headline(found.conclusion), caption(*found.notes))


@display(Importance)
def _importance(found: Importance) -> Iterator[str]:
    yield headline(found.conclusion)
    frame = found.table.assign(
        loss=found.table.loss.map(lambda loss: gap_in_words(loss, found.metric)),
        direction=found.table.direction.fillna(""),
    )
    labels = {"column": "Column", "loss": f"{found.metric.title} lost when scrambled", "direction": "Direction"}
    yield _written(frame, found.metric, labels, {})
    yield caption(*found.notes)


@display(Tuning)
def _tuning(found: Tuning) -> Iterator[str]:
    yield headline(found.conclusion)
    yield paragraph(found.hint)
    frame = pd.DataFrame({"setting": map(found.described, found.search.candidates), "score": found.table.score})
    best_first = frame.sort_values("score", ascending=not found.metric.higher_is_better, kind="stable")
    yield _written(best_first, found.metric, {"setting": "Setting"}, {"score": f"{found.metric.title} in the search"})
    yield caption("The best of many flatters. The score to quote is from .test(), on the rows that were set aside.")


@display(Nested)
def _nested(found: Nested) -> Iterator[str]:
    yield headline(found.conclusion)
    yield paragraph(found.agreement)
    scores = {"inner": "In the search", "outer": "On the fold's test rows"}
    frame = found.table.assign(fold=found.table.fold + 1)
    yield _written(frame, found.outer.metric, {"fold": "Outer fold", "setting": "It chose"}, scores)
