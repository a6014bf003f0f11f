"""A result in a project: its folds, and each model with its predictions."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from cvcore.engine import Predictions
from cvcore.errors import InputError
from cvcore.imported.models import Imported
from cvcore.models import BASELINE, Learner
from cvcore.models.inner_folds import InnerFolds
from cvcore.problem import Problem
from cvcore.project.archive import Reader, Record, Writer, require
from cvcore.project.evidence import from_fields
from cvcore.scoring import Result, chosen_metric
from cvcore.scoring.run import Run
from cvcore.scoring.score import checked_interval
from cvcore.spec import decoded, encoded
from cvcore.techniques import Given, Splits, Technique
from cvcore.tuning.search import Search
from cvcore.tuning.tuned import Tuned


@dataclass(frozen=True)
class CodeNotKept(Learner):
    """In place of the user's own estimator, since a project holds no code. Its predictions are all there."""

    key: str
    shown: str
    number: int
    """Tells it from the result's other models."""

    @property
    def title(self) -> str:
        return self.shown

    def pipeline(self, problem: Problem, seed: int) -> BaseEstimator:
        raise InputError(
            f"{self.title} was given as Python code, which a project file does not keep. Evaluate it again to refit it."
        )


def _encoded_unless_code(value: Any) -> Any:
    try:
        return encoded(value)
    except InputError:
        return None


def store_result(result: Result, writer: Writer) -> Record:
    splits = result.splits
    arrays = {name: writer.array(getattr(splits, name)) for name in ("test_rows", "offsets", "groups")}
    plain = {each.name: getattr(splits, each.name) for each in fields(splits)}
    return {
        "technique": _encoded_unless_code(result.technique),
        "seed": result.seed,
        "interval": result.interval,
        "splits": plain | arrays | {"trains": writer.arrays(splits.trains)},
        "models": {name: _store_run(run, writer) for name, run in result.runs.items()},
    }


def restore_result(record: Record, problem: Problem, reader: Reader) -> Result:
    splits = _restore_splits(record["splits"], len(problem.y), reader)
    technique = decoded(record["technique"]) or Given(splits)
    require(isinstance(technique, Technique) and type(record["seed"]) is int and BASELINE in record["models"])
    empty = Result(problem, technique, splits, record["seed"], {}, checked_interval(record["interval"]))
    models = enumerate(record["models"].items())
    return replace(empty, runs={name: _restore_run(run, number, empty, reader) for number, (name, run) in models})


def _restore_splits(record: Record, n_rows: int, reader: Reader) -> Splits:
    tests = reader.positions(record["test_rows"], n_rows)
    offsets = reader.positions(record["offsets"], len(tests) + 1)
    trains = record["trains"] and reader.arrays(record["trains"], n_rows)
    groups = record["groups"] and reader.positions(record["groups"], n_rows)
    splits = from_fields(Splits, record, test_rows=tests, offsets=offsets, trains=trains, groups=groups)
    require(splits.n_rows == n_rows and offsets[0] == 0 and offsets[-1] == len(tests) and splits.test_sizes.min() > 0)
    require((trains is None or len(trains) == len(splits)) and (groups is None or len(groups) == n_rows))
    return splits


def _store_run(run: Run, writer: Writer) -> Record:
    learner, made = run.learner, run.predictions
    model = _encoded_unless_code(learner)
    return {
        "model": model,
        "key": learner.key,
        "title": learner.title,
        "imported": vars(learner) if isinstance(learner, Imported) else None,
        **{name: writer.array(getattr(made, name)) for name in ("predicted", "probabilities", "margins")},
        "seconds": made.seconds,
        "search": model and made.search and _store_search(made.search, writer),
    }


def _restore_run(record: Record, number: int, result: Result, reader: Reader) -> Run:
    problem, splits = result.problem, result.splits
    learner: Any = Imported(**record["imported"]) if record["imported"] else decoded(record["model"])
    learner = learner or CodeNotKept(record["key"], record["title"], number)
    n_tests, n_classes = len(splits.test_rows), len(problem.classes)
    predicted = reader.positions(record["predicted"], n_classes) if n_classes else reader.array(record["predicted"])
    by_class = {name: reader.array(record[name]) for name in ("probabilities", "margins") if record[name]}
    require(isinstance(learner, Learner) and predicted.shape == (n_tests,))
    require(all(each.shape == (n_tests, n_classes) for each in by_class.values()))
    search = record["search"] and _restore_search(record["search"], learner, result, reader)
    made = Predictions(predicted, **by_class, seconds=float(record["seconds"]), search=search)
    return Run.of(problem, splits, learner, made)


def _store_search(search: Search, writer: Writer) -> Record:
    return {
        "technique": encoded(search.folds.technique),
        "metric": search.metric.key,
        "regular": search.regular,
        "scores": writer.arrays([scores.T for scores in search.scores]),
        "chosen": writer.array(search.chosen),
        "seconds": search.seconds,
    }


def _restore_search(record: Record, tuned: Tuned, result: Result, reader: Reader) -> Search:
    metric = chosen_metric(record["metric"], result.problem)
    folds = InnerFolds(decoded(record["technique"]), result.problem, metric, result.seed)
    candidates, scores = tuned.candidates, [np.ascontiguousarray(each.T) for each in reader.arrays(record["scores"])]
    chosen = reader.positions(record["chosen"], len(candidates))
    require(len(scores) == len(chosen) == len(result.splits) and len(scores[0]) == len(candidates))
    return Search(tuned.fixed, tuned.grid, candidates, folds, record["regular"], scores, chosen, record["seconds"])
