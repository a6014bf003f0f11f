"""What a study of one model works on, cut down where the table or the number of folds is large."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cvcore.engine import Predictions, predict
from cvcore.engine.splitting import detached
from cvcore.errors import InputError
from cvcore.models import Learner
from cvcore.problem import Problem
from cvcore.problem.problem import Structure
from cvcore.scoring import FoldPredictions, Metric, Result, Score
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.result import check_can_refit
from cvcore.studies.cost import estimate
from cvcore.studies.subsample import subsample
from cvcore.techniques import Given, Splits, Technique
from cvcore.techniques.structure import inner_technique, structure_of
from cvcore.tuning.tuned import Tuned

MOST_ROWS = 10_000
MOST_FOLDS = 15


@dataclass(frozen=True, eq=False)
class Scope:
    problem: Problem
    structure: Structure
    technique: Technique
    learner: Learner
    metric: Metric
    seed: int
    row_notes: tuple[str, ...]
    fold_notes: tuple[str, ...]

    @classmethod
    def of(cls, result: Result, model: str | None, metric: MetricChoice, most_rows: int = MOST_ROWS) -> "Scope":
        check_can_refit(result)
        score = result.score(model, result.score(model, metric).metric.unscaled)
        if np.isnan(score.estimate):
            raise InputError(f"{score.metric.title} cannot be studied. {score.note} Choose another metric.")
        problem, technique, structure = result.problem, result.technique, structure_of(result.problem, result.splits)
        row_notes: tuple[str, ...] = ()
        fold_notes: tuple[str, ...] = ()
        if (n_rows := len(problem.y)) > most_rows:
            problem = subsample(replace(problem, structure=structure), most_rows, result.seed)
            technique = technique.for_sample(result.problem, problem)
            row_notes = (f"Worked out on a subsample of {len(problem.y):,} of the {n_rows:,} rows.",)
        if len(result.splits) > MOST_FOLDS or (row_notes and isinstance(technique, Given)):
            kept = structure if result.splits.forward or result.splits.groups is not None else "independent"
            technique = inner_technique(problem, kept, [np.arange(len(problem.y))], None)
            fold_notes = (f"Worked out with {technique.name}, not {result.splits.name}, to limit the number of fits.",)
        learner = result.run(model).learner
        return cls(detached(problem), structure, technique, learner, score.metric, result.seed, row_notes, fold_notes)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.row_notes + self.fold_notes

    def splits(self) -> Splits:
        return self.technique.split(self.problem, self.seed)

    def fits(self, folds: int) -> int:
        return folds * (self.learner.fits(self.problem) if isinstance(self.learner, Tuned) else 1)

    def seconds(self, fits: float) -> float:
        """About how long this many fits would take, from a timed pilot."""
        cost = estimate(self.problem, self.learner, self.technique, self.seed)
        return cost.seconds * fits / self.fits(cost.folds)

    def score(self, splits: Splits, predictions: Predictions) -> Score:
        return Score(self.metric, FoldPredictions.by_fold(self.problem, splits, predictions), splits)

    def over_seeds(self, technique: Technique, seeds: int) -> tuple[list[Score], float]:
        """The score under each seed's folds, and the fitting time of one."""
        draws = [technique.split(self.problem, (self.seed + i) % 2**32) for i in range(seeds)]
        made = predict(self.problem, _end_to_end(draws), [self.learner], self.seed)[0]
        edges = np.cumsum([0, *(len(each.test_rows) for each in draws)])
        scores = [self.score(each, made.take(slice(*edges[i : i + 2]))) for i, each in enumerate(draws)]
        return scores, made.seconds / seeds


def _end_to_end(draws: Sequence[Splits]) -> Splits:
    explicit = any(each.trains is not None for each in draws)
    trains = [train for each in draws for train, _ in each] if explicit else None
    tests = [each.test(fold) for each in draws for fold in range(len(each))]
    return Splits.from_tests(draws[0].n_rows, tests, trains).like(draws[0])
