"""How often the 95% intervals hold the true score: that of the model fitted on all rows, on rows it never saw.

    python -m benchmarks.calibration [DATA_FOLDER] [--seed 900000] [--replicates 1000] [--store FOLDER]

Larger tables get fewer replicates. With `--store`, predictions are kept, so a change to the intervals can be tried
without fitting again.
"""

import argparse
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import cvcore
from cvcore import Model, Problem, techniques
from cvcore.problem import Task
from cvcore.runtime.work import inside_task
from cvcore.scoring import METRICS, FoldPredictions, Score
from cvcore.scoring.intervals import quantile
from cvcore.techniques import Splits, Technique

TARGET = 0.92
SIZES = {50: 1.0, 200: 0.5, 2000: 0.25}
"""Rows, and the share of the replicates that they get."""
NEW_ROWS = 10_000
"""The most rows that a true score is measured on."""
TARGETED = ["accuracy", "f1", "roc_auc", "rmse", "r2"]
"""The metrics that the targets are set for."""
SCENARIO = ["data", "technique", "model", "rows", "metric"]

Source = Callable[[int, np.random.Generator], Problem]
"""A table whose first rows are the sample, and whose other rows are new."""


@dataclass(frozen=True)
class Trial:
    technique: str
    model: str
    answers: FoldPredictions
    splits: Splits
    truth: dict[str, float]


def synthetic(task: Task, grouped: bool) -> Source:
    """Five features, one interaction and noise; 30% positive. Groups shift both the features and the target."""
    blank = pd.DataFrame(np.eye(6)).add_prefix("x").assign(y=np.arange(6) % 2)
    features = list(blank)[:5]
    template = cvcore.define_problem(
        blank,
        "y",
        task=task,
        positive=1 if task == "classification" else None,
        features=features,
        groups=False,
        time=False,
    )

    def draw(n_rows: int, random: np.random.Generator) -> Problem:
        values, groups = random.normal(size=(n_rows + NEW_ROWS, 6)), None
        if grouped:
            n_groups = round(n_rows**0.5 * 1.4)
            extra = random.choice(n_groups, n_rows - n_groups, p=random.dirichlet(np.full(n_groups, 4)))
            # Each new row is from a group of its own.
            groups = pd.Series(np.concatenate([np.arange(n_groups), extra, n_groups + np.arange(NEW_ROWS)]), name="g")
            values = (values + random.normal(size=values.shape)[groups]) / 2**0.5
        y = values @ [1.2, -0.8, 0.5, 0, 0, 1] + 0.5 * values[:, 0] * values[:, 3]
        outcome = pd.Series((y > 0.95).astype(int) if task == "classification" else y, name="y")
        X = pd.DataFrame(values[:, :5], columns=features)
        return replace(template, X=X, y=outcome, groups=groups, key=random.bytes(16).hex())

    return draw


def subsamples(path: Path, target: str | int) -> Source:
    whole = cvcore.define_problem(cvcore.read_table(path), target, groups=False, time=False)
    return lambda n_rows, random: whole.take(random.permutation(len(whole.y))[: n_rows + NEW_ROWS])


def sources(folder: Path) -> Iterator[tuple[str, Source]]:
    yield "Synthetic classes", synthetic("classification", grouped=False)
    yield "Grouped classes", synthetic("classification", grouped=True)
    yield "Adult, income", subsamples(folder / "adult.data", 14)
    yield "Telco, churn", subsamples(folder / "Telco-Customer-Churn.csv", "Churn")
    yield "Synthetic values", synthetic("regression", grouped=False)
    yield "Grouped values", synthetic("regression", grouped=True)
    yield "Adult, hours", subsamples(folder / "adult.data", 12)
    yield "Telco, tenure", subsamples(folder / "Telco-Customer-Churn.csv", "tenure")


def plan(problem: Problem) -> dict[str, tuple[Technique, list[Model]]]:
    """A stable and an unstable model for each technique. Leave-one-out has a shortcut for one neighbour."""
    classes = problem.task == "classification"
    stable, tree = Model("logistic" if classes else "ridge"), Model("tree")
    if problem.groups is not None:
        return {"Grouped 10-fold": (techniques.GroupKFold(10), [stable, tree])}
    return {
        "10-fold": ((techniques.StratifiedKFold if classes else techniques.KFold)(10), [stable, tree]),
        "Leave-one-out": (techniques.LeaveOneOut(), [stable, Model("knn", n_neighbors=1)]),
        "Hold-out": (techniques.HoldOut(0.25), [stable, tree]),
    }


def rarest_class(problem: Problem) -> int:
    """In how many rows, or groups, it occurs."""
    units = np.arange(len(problem.y)) if problem.groups is None else problem.groups.to_numpy()
    return min(len(np.unique(units[problem.outcomes == each])) for each in (0, 1)) if problem.y.nunique() > 1 else 0


def replicate(source: Source, n_rows: int, seed: int) -> list[Trial]:
    random = np.random.default_rng([seed, n_rows])
    whole, seen = source(n_rows, random), np.arange(n_rows)
    while whole.task == "classification" and rarest_class(whole.take(seen)) < 3:
        whole = source(n_rows, random)
    sample, runs = whole.take(seen), plan(whole)
    models = [model for _, pair in runs.values() for model in pair]
    truth = cvcore.evaluate(whole, models, [(seen, np.arange(n_rows, len(whole.y)))], seed)
    trials = []
    for name, (technique, pair) in runs.items():
        result = cvcore.evaluate(sample, pair, technique, seed)
        for model in pair:
            scores = {metric: truth.score(model.key, metric).estimate for metric in result.metrics}
            trials.append(Trial(name, model.key, replace(result.run(model.key).answers), result.splits, scores))
    return trials


def stored(path: Path | None, make: Callable[[], list[Trial]]) -> list[Trial]:
    if path is None:
        return make()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def measured(trial: Trial, metric: str) -> dict[str, float]:
    score, truth = Score(METRICS[metric], trial.answers, trial.splits), trial.truth[metric]
    low, high = score.interval
    row = {"covered": float(low <= truth <= high), "width": high - low}
    if trial.technique.endswith("10-fold") and len(folds := score.folds[np.isfinite(score.folds)]) > 1:
        reach = quantile(len(folds) - 1) * folds.std(ddof=1) * (1 / len(folds) + 1 / 9) ** 0.5
        row |= {"t_covered": float(abs(folds.mean() - truth) <= reach), "t_width": 2 * reach}
    return row if np.isfinite([score.estimate, truth]).all() else {}


def simulate(folder: Path, seed: int, replicates: int, store: Path | None) -> pd.DataFrame:
    """One row for each scenario."""
    rows = []
    for data, source in sources(folder):
        for n_rows, share in SIZES.items():
            for each in range(seed, seed + round(replicates * share)):
                for trial in stored(
                    store and store / f"{data} {n_rows} {each}", partial(replicate, source, n_rows, each)
                ):
                    for metric in sorted(trial.truth, key=lambda metric: metric == "r2"):  # R² after RMSE
                        scenario = dict(
                            zip(SCENARIO, (data, trial.technique, trial.model, n_rows, metric), strict=True)
                        )
                        rows.append(scenario | measured(trial, metric))
    scenarios = pd.DataFrame(rows).groupby(SCENARIO, sort=False)
    return pd.DataFrame(
        {
            "replicates": scenarios.covered.count(),
            "coverage": scenarios.covered.mean(),
            "t_coverage": scenarios.t_covered.mean(),
            "ratio": scenarios.width.median() / scenarios.t_width.median(),
            "narrowest": scenarios.width.min(),
        }
    )


def print_table(values: pd.Series, pattern: str, missed: pd.Series) -> None:
    """A cell holds the scenario's metrics in the order of `TARGETED`, with misses in bold."""
    cells = values.map(pattern.format)
    cells = cells.mask(missed, "**" + cells + "**").groupby(SCENARIO[:-1], sort=False).agg(" / ".join)
    print("| Data | Technique | Model | " + " | ".join(f"{n_rows:,} rows" for n_rows in SIZES) + " |")
    print("|---" * (3 + len(SIZES)) + "|")
    for names, row in cells.groupby(SCENARIO[:3], sort=False):
        print("| " + " | ".join([*map(str, names), *row]) + " |")
    print(
        f"\nMissed in {missed.sum()} of {len(values)} scenarios. Lowest {pattern.format(values.min())}, "
        f"median {pattern.format(values.median())}, highest {pattern.format(values.max())}.\n"
    )


def report(everything: pd.DataFrame) -> None:
    targeted = everything.index.isin(TARGETED, level="metric")
    table, others = everything[targeted], everything.coverage[~targeted]
    print_table(100 * table.coverage, "{:.1f}", table.coverage < TARGET)
    folds = table.dropna()
    print_table(folds.ratio, "{:.2f}", folds.ratio > 1)
    print(
        f"The corrected t covers under {TARGET:.0%} in {(folds.t_coverage < TARGET).sum()} of these scenarios, "
        f"and {folds.t_coverage.min():.1%} at worst."
    )
    print(f"Narrowest interval of all: {table.narrowest.min():.3f}. Fewest replicates with an estimate, by rows:")
    print(table.replicates.groupby("rows").min().to_dict())
    print(f"\nOther metrics cover under {TARGET:.0%} in these of their {others.count()} scenarios:")
    print(others[others < TARGET].to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("../shared/data"), help="holds the real files")
    parser.add_argument("--seed", type=int, default=900_000)
    parser.add_argument("--replicates", type=int, default=1000, help="for the smallest tables")
    parser.add_argument("--store", type=Path, help="a folder for predictions")
    options = parser.parse_args()
    inside_task.set(True)  # fits this small are quicker here than in workers
    report(simulate(options.folder, options.seed, options.replicates, options.store))
