"""`cvcore.evaluate`, summary included, beside scikit-learn's `cross_validate` on the same pipeline, splits and metrics.

python -m benchmarks.speed [--only small loo/ridge memory ...]
"""

import argparse
import multiprocessing
import os
import platform
import statistics
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import psutil
import sklearn
from joblib import Parallel, cpu_count, delayed
from sklearn.metrics import brier_score_loss, log_loss, make_scorer
from sklearn.model_selection import cross_validate

import cvcore
from benchmarks.speed_cases import MILLION, Case, cases
from cvcore.engine.runner import warm_up
from cvcore.scoring import METRICS, Result

REPEAT_SECONDS = 0.8
MOST_REPEATS = 10
ONE_METRIC_SECONDS = 1.0
TOLERANCE = 1e-6
SMALL_MEAN_TARGET = 6
MEMORY_TARGET = 4
NEED_SEVERAL_ROWS = ("roc_auc", "average_precision", "mcc", "r2")
MANY_CLASSES = {"roc_auc": "_ovr", "precision": "_macro", "recall": "_macro", "f1": "_macro"}


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak: int
    """Bytes held by this process and its workers during the first run, at most."""
    before: int
    value: Any

    @property
    def extra(self) -> str:
        return f"{(self.peak - self.before) / 1e6:,.0f}"


def resident(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def timed(work: Callable[[], Any], least_runs: int = 1) -> Timed:
    """The best of as many runs as fit in a moment."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    held, ended = [resident(processes)], threading.Event()

    def watch() -> None:
        while not ended.wait(0.01):
            held.append(resident(processes))

    threading.Thread(target=watch, daemon=True).start()
    times: list[float] = []
    while len(times) < least_runs or (sum(times) < REPEAT_SECONDS and len(times) < MOST_REPEATS):
        started = time.perf_counter()
        value = work()
        times.append(time.perf_counter() - started)
        ended.set()
    return Timed(min(times), max(held), held[0], value)


def foldwise(case: Case, problem: Any) -> Result:
    # A copy of the problem remembers nothing from earlier runs.
    result = cvcore.evaluate(replace(problem), case.model, case.technique)
    assert len(result.summary)
    return result


def scorers(result: Result, keys: Sequence[str]) -> dict[str, Any]:
    """Return a scorer for each metric, but for those that scikit-learn cannot compute on these folds."""
    labels, found = np.arange(len(result.problem.classes)), {}
    for key in keys:
        metric = METRICS[key]
        if key in NEED_SEVERAL_ROWS and result.splits.test_sizes.max() == 1:
            continue
        if metric.needs == "probabilities":
            if result.run().predictions.probabilities is not None:
                loss = log_loss if key == "log_loss" else brier_score_loss
                found[key] = make_scorer(loss, response_method="predict_proba", labels=labels)
        elif len(labels) > 2:
            found[key] = metric.sklearn_name + MANY_CLASSES.get(key, "")
        else:
            found[key] = metric.sklearn_name
    return found


def receive(*objects: Any) -> None:
    """Warms one of scikit-learn's workers, which imports what the objects need, and leaves the next to another."""
    time.sleep(0.05)


def scikit_learn(case: Case, result: Result, folds: np.ndarray) -> tuple[float, float | None, Timed, bool]:
    """The time for all folds, with all metrics and with one; the one-job run; whether we agree.

    Times are with one job or all cores, whichever is faster. Slow work is not run again for one metric.
    """
    problem, pipeline, scoring = result.problem, result.pipeline(), scorers(result, case.metrics or result.metrics)
    # Arrays are quicker than frames, wherever the pipeline needs no column names.
    numeric = all(dtype.kind in "if" for dtype in problem.X.dtypes)
    X, y = problem.X.to_numpy() if numeric else problem.X, problem.outcomes
    pairs = [result.splits[fold] for fold in folds]

    def run(scoring: Any = scoring, **options: Any) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return cross_validate(pipeline, X, y, cv=pairs, scoring=scoring, error_score="raise", **options)

    alone = timed(lambda: run(n_jobs=1, return_estimator=True))
    Parallel(n_jobs=-1, batch_size=1)(delayed(receive)(pipeline, scoring) for _ in range(2 * cpu_count()))
    together = timed(lambda: run(n_jobs=-1))
    scale, best = len(result.splits) / len(folds), min(alone.seconds, together.seconds)
    one_metric = None
    if best < ONE_METRIC_SECONDS:
        one_metric = scale * min(timed(partial(run, None, n_jobs=jobs)).seconds for jobs in (1, -1))
    ours, same = result.run().predictions, True
    for fold, (_, test), fitted in zip(folds, pairs, alone.value["estimator"], strict=True):
        rows, mine = X[test] if numeric else X.iloc[test], ours.take(result.splits.span(fold))
        same &= np.allclose(mine.predicted, fitted.predict(rows), rtol=TOLERANCE, atol=TOLERANCE)
        if mine.probabilities is not None:
            same &= np.allclose(mine.probabilities, fitted.predict_proba(rows), rtol=0, atol=TOLERANCE)
    return scale * best, one_metric, alone, same


@dataclass(frozen=True)
class Row:
    """One case's seconds, and whether the predictions agree."""

    case: Case
    ours: float
    theirs: float
    same: bool


def compare(case: Case) -> Row:
    """Measure a case, and print its line of the table."""
    problem = case.problem()
    ours = timed(lambda: foldwise(case, problem), least_runs=2)
    n_folds = len(ours.value.splits)
    folds = np.sort(np.random.default_rng(0).permutation(n_folds)[: case.timed_folds])
    seconds, one_metric, theirs, same = scikit_learn(case, ours.value, folds)
    ratio = seconds / ours.seconds
    subset = f" (from {len(folds)} of {n_folds} folds)" if len(folds) < n_folds else ""
    cells = (
        case.work,
        case.model.key,
        duration(ours.seconds),
        duration(seconds) + subset,
        times(ratio),
        "" if one_metric is None else times(one_metric / ours.seconds),
        "" if case.target is None else f"{case.target:g}×, {verdict(ratio >= case.target)}",
        "yes" if same else "NO",
        f"{ours.extra} / {theirs.extra}",
    )
    print("|", " | ".join(cells), "|", flush=True)
    return Row(case, ours.seconds, seconds, same)


def conclusions(rows: Sequence[Row], only: set[str]) -> Iterator[str]:
    """Yield a sentence for each chosen group whose target is about several rows."""
    groups = {group: [row for row in rows if row.case.group == group] for group in only}
    if small := groups.get("small"):
        mean = statistics.geometric_mean(row.theirs / row.ours for row in small)
        met = verdict(mean >= SMALL_MEAN_TARGET)
        yield f"10-fold, 569×30, without forest and boosting: {mean:.1f}× in geometric mean (target 6×, {met})."
    if "narrow" in groups:
        wide, narrow = groups["narrow"]
        share = narrow.ours / wide.ours
        yield f"Neighbours take {share:.2f} times as long with 10 columns as with 20 (target 1, {verdict(share <= 1)})."
    if "many-classes" in groups:
        few, many = groups["many-classes"]
        ours, theirs = many.ours / few.ours, many.theirs / few.theirs
        met = verdict(ours <= theirs)
        yield f"From 10 to 100 classes our time grows {times(ours)}, and scikit-learn's {times(theirs)} ({met})."


def memory_line() -> str:
    problem = MILLION.problem()
    table = problem.table.frame.memory_usage(deep=True).sum()
    peak = timed(lambda: foldwise(MILLION, problem)).peak
    return (
        f"{MILLION.work}, logistic, in a new process: the table takes {table / 1e6:,.0f} MB, and the whole process, "
        f"table and libraries included, peaks at {peak / 1e6:,.0f} MB, or {peak / table:.1f}× "
        f"(target under {MEMORY_TARGET}×, {verdict(peak < MEMORY_TARGET * table)})."
    )


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def times(ratio: float) -> str:
    return f"{ratio:,.{1 if ratio < 20 else 0}f}×"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> None:
    names = list(dict.fromkeys([*(case.group for case in cases()), "memory"]))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=names, help=f"{', '.join(names)}; a model; or group/model")
    only = set(parser.parse_args().only)
    chosen = [case for case in cases() if only & {case.group, case.model.key, case.name}]
    if not chosen and "memory" not in only:
        parser.error(f"nothing matches; choose from {', '.join(names)}")
    print(f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}, ", end="")
    print(f"scikit-learn {sklearn.__version__}, NumPy {np.__version__}\n")
    warm_up()
    print(
        "| Work | Model | Foldwise | scikit-learn | Ratio | With one metric | Target | Same | Extra MB, ours / theirs |"
    )
    print("|---|---|--:|--:|--:|--:|---|---|--:|")
    rows = [compare(case) for case in chosen]
    print("", *conclusions(rows, only), sep="\n")
    if "memory" in only:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            print(f"\n{pool.submit(memory_line).result()}")
    sys.exit(0 if all(row.same for row in rows) else "Some predictions differ from scikit-learn's.")


if __name__ == "__main__":
    main()
