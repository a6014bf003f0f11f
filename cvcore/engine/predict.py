"""Out-of-fold predictions for several models on one set of splits."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import joblib
import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline

from cvcore.engine.batches import FitCost, Size, batches, refit_seconds
from cvcore.engine.blending import blend
from cvcore.engine.category_codes import with_category_codes
from cvcore.engine.failures import explained
from cvcore.engine.last_value import repeat_last_values
from cvcore.engine.predictions import Failure, Piece, Predictions
from cvcore.engine.prepare import Encoded, Encoding, check_memory, encode
from cvcore.engine.recognise import Recognised, can_share_steps, recognise
from cvcore.engine.refit import Outcomes, refit_pipelines, refit_prepared
from cvcore.engine.shortcuts import SHORTCUTS, Shortcut, take_shortcut
from cvcore.engine.shortcuts.votes import TREE_WIDTH
from cvcore.engine.text_counts import with_counted_text
from cvcore.models import Learner, Model
from cvcore.models.columns import columns_of
from cvcore.models.forecasters import LastValue
from cvcore.models.learner import parts_of
from cvcore.problem import Problem
from cvcore.runtime.jobs import parts
from cvcore.runtime.tasks import run_tasks
from cvcore.techniques import Splits

QUICK_SECONDS = 0.03
"""Array work shorter than this gains nothing from workers."""
LARGE_CELLS = 3_000_000
"""Array work on a matrix this large stays in one process, with one copy of it."""
LIGHT_SECONDS = 3e-7
"""Per cell and fold. Heavier work repays a copy for each worker."""
MOST_LOCAL_WIDTH = 1_000
"""Wider than this, one factorisation is too long to go without a chance to cancel."""

Listener = Callable[[Learner, Splits, Sequence[int], Predictions], None]
"""Is told a learner's predictions for some of the folds, as soon as they are known."""

Stage = tuple[Callable[[], None], float]
"""Some of the work, with a guess at its seconds."""


class SelfRunning(Learner):
    """A learner that knows a quicker way to its pipeline's predictions than refitting it."""

    @abstractmethod
    def run(self, problem: Problem, splits: Splits, seed: int, listener: Listener) -> Predictions: ...


def predict(
    problem: Problem, splits: Splits, learners: Sequence[Learner], seed: int, listener: Listener = lambda *_: None
) -> list[Predictions]:
    """Return what refitting each learner's pipeline on each fold would predict."""
    if not learners:
        return []
    evaluation = _Evaluation(problem, splits, learners, seed, listener)
    stages = evaluation.stages()
    for stage in parts([stage for stage, _ in stages], [seconds for _, seconds in stages]):
        stage()
    return [evaluation.predictions(model) for model in range(len(learners))]


def rough_seconds(problem: Problem, splits: Splits, learners: Sequence[Learner]) -> float:
    """Return the seconds that `predict` would take on one core, to within a factor of ten or so."""
    return sum(seconds for _, seconds in _Evaluation(problem, splits, learners, 0, lambda *_: None).stages())


class _Evaluation:
    """Shortcuts take the folds that they can, and whatever is left is refitted. Models go by their position."""

    def __init__(
        self, problem: Problem, splits: Splits, learners: Sequence[Learner], seed: int, listener: Listener
    ) -> None:
        self.problem, self.splits, self.learners, self.seed = problem, splits, learners, seed
        self.listener = listener
        self.pipelines = {
            i: each.pipeline_on(problem, splits, seed)
            for i, each in enumerate(learners)
            if not isinstance(each, SelfRunning) and not _is_blend(each)
        }
        self.recognised: dict[int, Recognised] = {
            i: found
            for i, pipeline in self.pipelines.items()
            if isinstance(learners[i], Model) and (found := recognise(pipeline, problem))
        }
        self.size = Size.of_problem(problem, splits)
        self.pending = np.ones((len(learners), len(splits)), dtype=bool)
        self.pieces: list[list[Piece]] = [[] for _ in learners]

    def stages(self) -> list[Stage]:
        """Return the work in order, each part with a guess at its time."""
        sharing: dict[Encoding, list[int]] = {}
        for i, found in self.recognised.items():
            sharing.setdefault(found.encoding, []).append(i)
        stages = [stage for encoding, models in sharing.items() for stage in self._fast_stages(encoding, models)]
        repeating = [i for i, pipeline in self.pipelines.items() if _repeats_last_values(pipeline)]
        stages += [(partial(self._repeat, i), 1e-7 * self.size.rows * len(self.splits)) for i in repeating]
        unknown = [i for i in self.pipelines if i not in self.recognised and i not in repeating]
        work = [(partial(self._refit_pipelines, models), models) for models in self._sharing_steps(unknown)]
        for i, learner in enumerate(self.learners):
            if i not in self.pipelines:
                work.append((partial(self._blend if _is_blend(learner) else self._run_self_running, i), [i]))
        stages += [(stage, len(self.splits) * self._seconds_per_fold(models, self.size)) for stage, models in work]
        return stages

    def _sharing_steps(self, models: Sequence[int]) -> list[list[int]]:
        """The models in sets whose pipelines differ only in the last step, so that the rest is fitted once a fold."""
        alike: dict[object, list[int]] = {}
        for i in models:
            pipeline = self.pipelines[i]
            shares = len(models) > 1 and isinstance(self.learners[i], Model) and can_share_steps(pipeline)
            alike.setdefault(joblib.hash(pipeline.steps[:-1]) if shares else i, []).append(i)
        return list(alike.values())

    def _fast_stages(self, encoding: Encoding, sharing: Sequence[int]) -> Iterator[Stage]:
        """For models whose columns are encoded alike: each shortcut in turn, then a refit of what they leave."""
        data = encode(self.problem, encoding)
        size, unserved = Size.of(data, self.splits), set(sharing)
        if size.width:
            check_memory(size.rows, size.width, bool(data.codes) and not encoding.ordinal)
        for shortcut in SHORTCUTS:
            models = [i for i in sharing if shortcut.accepts(self.recognised[i])]
            if models and shortcut.suits(size, len(models)):
                seconds = shortcut.cost(size, len(models)).of(len(self.splits))
                yield partial(self._shortcut, shortcut, data, size, models), seconds if unserved & {*models} else 0
                unserved -= {*models}
        seconds = len(self.splits) * self._seconds_per_fold(sorted(unserved), size)
        yield partial(self._refit_prepared, data, size, sharing), seconds

    def predictions(self, model: int) -> Predictions:
        pieces = sorted(self.pieces[model], key=lambda piece: piece.folds[0])
        joined = Predictions.joined([piece.predictions for piece in pieces])
        folds = np.concatenate([piece.folds for piece in pieces])
        if (folds[1:] > folds[:-1]).all():
            return joined
        return joined.take(np.argsort(np.repeat(folds, self.splits.test_sizes[folds]), kind="stable"))

    def _seconds_per_fold(self, models: Sequence[int], size: Size) -> float:
        return sum(refit_seconds(self.learners[model], size) for model in models)

    def _shortcut(self, shortcut: Shortcut, data: Encoded, size: Size, models: Sequence[int]) -> None:
        models = [model for model in models if self.pending[model].any()]
        if not models:
            return
        folds = np.flatnonzero(self.pending[models].any(axis=0))
        cost = shortcut.cost(size, len(models))
        seconds = None if shortcut.fits_estimators else cost.of(len(folds))
        light = size.width <= MOST_LOCAL_WIDTH and cost.per_fold < LIGHT_SECONDS * size.cells
        large = size.cells >= LARGE_CELLS and light
        local = seconds is not None and (seconds < QUICK_SECONDS or large)
        shared = (shortcut, data, self.splits, {model: self.recognised[model].estimator for model in models})
        tasks = batches(folds, cost, spread=not local)
        run_tasks(take_shortcut, shared, tasks, seconds=seconds, local=local, finished=self._keep)

    def _refit_prepared(self, data: Encoded, size: Size, sharing: Sequence[int]) -> None:
        groups: dict[bool, list[int]] = {}
        for i in sharing:
            if self.pending[i].any():
                groups.setdefault(_ties_follow_threads(self.recognised[i].estimator, size), []).append(i)
        costs = [self._seconds_per_fold(models, size) for models in groups.values()]
        for in_turn, models in parts([*groups.items()], costs):
            estimators = {i: (self.recognised[i].estimator, self.recognised[i].scaled) for i in models}
            self._refit(refit_prepared, (data, self.splits, estimators), models, size, in_turn)

    def _refit_pipelines(self, models: Sequence[int]) -> None:
        problem, size, pipelines = self.problem, self.size, {i: self.pipelines[i] for i in models}
        check_memory(size.rows, size.width, size.width > problem.X.shape[1])
        in_turn = any(_ties_follow_threads(pipeline, size) for pipeline in pipelines.values())
        in_catalogue = isinstance(self.learners[models[0]], Model)
        X = with_category_codes(problem.X, pipelines[models[0]]) if in_catalogue else problem.X
        if in_catalogue and columns_of(problem).texts:
            pipelines = {i: with_counted_text(pipeline, problem) for i, pipeline in pipelines.items()}
        shared = (X, problem.y, problem.classes, self.splits, pipelines)
        self._refit(refit_pipelines, shared, models, size, in_turn)

    def _refit(
        self, function: Callable[..., Outcomes], shared: Any, models: Sequence[int], size: Size, in_turn: bool
    ) -> None:
        """`in_turn` runs one task at a time, which gives it all the threads."""
        folds = np.flatnonzero(self.pending[models].any(axis=0))
        tasks = [
            [(fold, [model for model in models if self.pending[model, fold]]) for fold in batch.tolist()]
            for batch in batches(folds, FitCost(0, self._seconds_per_fold(models, size)), spread=not in_turn)
        ]
        for together in parts([[task] for task in tasks] if in_turn else [tasks]):
            for outcomes in run_tasks(function, shared, together, finished=self._keep):
                if isinstance(failure := outcomes[0], Failure):
                    raise explained(failure, self.learners[failure.model], self.problem, self.splits)

    def _repeat(self, model: int) -> None:
        predictions = repeat_last_values(self.problem, self.splits, self.pipelines[model][-1])
        self._keep(None, [Piece(model, np.arange(len(self.splits)), predictions)])

    def _run_self_running(self, model: int) -> None:
        learner = self.learners[model]
        assert isinstance(learner, SelfRunning)
        predictions = learner.run(self.problem, self.splits, self.seed, self.listener)
        self.pieces[model] = [Piece(model, np.arange(len(self.splits)), predictions)]

    def _blend(self, model: int) -> None:
        learner = self.learners[model]
        assert isinstance(learner, Model)
        of_members = partial(predict, self.problem, seed=self.seed)
        for folds, predictions in blend(of_members, learner, self.problem, self.splits, self.seed):
            self._keep(None, [Piece(model, folds, predictions)])

    def _keep(self, task: object, outcomes: Outcomes) -> None:
        for piece in outcomes:
            if isinstance(piece, Failure) or not (new := self.pending[piece.model, piece.folds]).any():
                continue
            if not new.all():
                entries = np.repeat(new, self.splits.test_sizes[piece.folds])
                piece = Piece(piece.model, piece.folds[new], piece.predictions.take(entries))
            self.pending[piece.model, piece.folds] = False
            self.pieces[piece.model].append(piece)
            self.listener(self.learners[piece.model], self.splits, piece.folds.tolist(), piece.predictions)


def _repeats_last_values(pipeline: Any) -> bool:
    return isinstance(pipeline, Pipeline) and [type(step) for _, step in pipeline.steps] == [LastValue]


def _is_blend(learner: Learner) -> bool:
    return isinstance(learner, Model) and learner.family.members is not None


def _ties_follow_threads(estimator: Any, size: Size) -> bool:
    """Return whether tied neighbours depend on the threads, among which a brute-force search shares 256-row blocks."""
    if size.width <= TREE_WIDTH or size.rows <= 256:
        return False
    return any(isinstance(part, KNeighborsClassifier | KNeighborsRegressor) for part in parts_of(estimator))
