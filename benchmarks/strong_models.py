"""`lightgbm` against scikit-learn's boosting and LightGBM's own cross-validation, and `blend` against FLAML.

    python -m benchmarks.strong_models FOLDER [--only lightgbm blend] [--short]

The folder holds tables and `tables.json`, as for `benchmarks.corpus`. FLAML is needed only here: pip install flaml.
FLAML takes 50 core-seconds a table. `--short` takes fewer tables, and gives it 2 seconds a fold instead of 10.
"""

import argparse
import json
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import cross_validate
from sklearn.pipeline import Pipeline

import cvcore
from cvcore import Model, Problem, Result
from cvcore.engine.runner import warm_up
from cvcore.models import Preprocessing
from cvcore.models.columns import column_kinds
from cvcore.techniques import KFold, StratifiedKFold

FEWEST_ROWS, MOST_ROWS = 300, 25_000
BLEND_FOLDS = 5
EQUAL = 0.002
"""Scores this near are taken to be as good as each other."""


def problems(folder: Path, count: int) -> Iterator[tuple[str, Problem]]:
    """Yield the first tables of independent rows, by name, whose target is a number or one of two classes."""
    for name, labels in sorted(json.loads((folder / "tables.json").read_text()).items()):
        if count and labels["designs"] == ["ordinary"]:
            try:
                problem = cvcore.define_problem(cvcore.read_table(folder / name), labels["target"])
            except cvcore.InputError:
                continue
            if FEWEST_ROWS <= len(problem.y) <= MOST_ROWS and len(problem.classes) <= 2:
                count -= 1
                yield name.partition(".")[0], problem


def timed(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[Any, float]:
    started = time.perf_counter()
    return function(*arguments, **keywords), time.perf_counter() - started


def metric_of(problem: Problem) -> str:
    return "r2" if problem.task == "regression" else "roc_auc"


def evaluated(problem: Problem, key: str, k: int) -> tuple[Result, float]:
    return timed(cvcore.evaluate, problem, key, KFold(k) if problem.task == "regression" else StratifiedKFold(k))


def fold_mean(result: Result, model: str | None = None) -> float:
    return float(result.score(model, metric_of(result.problem)).folds.mean())


def with_categories(problem: Problem) -> pd.DataFrame:
    """Return the features as LightGBM and FLAML like them: pandas categories, under plain names."""
    X = problem.X.astype(dict.fromkeys(column_kinds(problem.X)[1], "category"))
    return X.set_axis([f"x{position}" for position in range(X.shape[1])], axis=1)


def lightgbm_row(problem: Problem) -> dict[str, float]:
    result, seconds = min((evaluated(problem, "lightgbm", 10) for _ in range(2)), key=lambda run: run[1])
    classifies, folds, scoring = problem.task == "classification", list(result.splits), metric_of(problem)
    boosting = (HistGradientBoostingClassifier if classifies else HistGradientBoostingRegressor)(early_stopping=False)
    one_hot = Pipeline([*Preprocessing(scale=False, sparse=False).steps(problem), ("model", boosting)])
    scores, boosting_seconds = timed(
        cross_validate, one_hot, problem.X, problem.y, cv=folds, scoring=scoring, n_jobs=-1
    )

    X, y = with_categories(problem), problem.outcomes
    own = (lightgbm.LGBMClassifier if classifies else lightgbm.LGBMRegressor)(verbose=-1, n_jobs=1)
    params = {"objective": "binary" if classifies else "l2", "verbose": -1}
    ways = [
        lambda: cross_validate(own, X, y, cv=folds, scoring=scoring, n_jobs=-1),
        lambda: lightgbm.cv(params, lightgbm.Dataset(X, y), 100, folds),
    ]
    own_seconds = min(timed(way)[1] for way in ways * 2)
    return {
        "score": fold_mean(result),
        "boosting": scores["test_score"].mean(),
        "seconds": seconds,
        "times boosting": boosting_seconds / seconds,
        "times its own": own_seconds / seconds,
    }


def flaml_score(X: pd.DataFrame, y: np.ndarray, fold: tuple[np.ndarray, np.ndarray], **settings: Any) -> float:
    from flaml import AutoML

    (train, test), search = fold, AutoML(seed=0, verbose=0, n_jobs=1, **settings)
    search.fit(X.iloc[train], y[train])
    if settings["task"] == "regression":
        return r2_score(y[test], search.predict(X.iloc[test]))
    return roc_auc_score(y[test], search.predict_proba(X.iloc[test])[:, 1])


def blend_rows(chosen: list[tuple[str, Problem]], budget: float) -> Iterator[tuple[str, dict[str, float]]]:
    """FLAML gets one core and `budget` seconds for each fold. Its folds run side by side, after all of the blend's."""
    rows, searches = {}, []
    for name, problem in chosen:
        result, seconds = evaluated(problem, "blend", BLEND_FOLDS)
        members = cvcore.with_models(result, list(Model("blend").members(problem).values()))
        best = max(fold_mean(members, model) for model in members.contenders)
        rows[name] = {"score": fold_mean(result), "best member": best, "seconds": seconds}
        settings = {"task": problem.task, "metric": metric_of(problem), "time_budget": budget}
        X = with_categories(problem)
        searches += [delayed(flaml_score)(X, problem.outcomes, fold, **settings) for fold in result.splits]
    scores = Parallel(n_jobs=-1, batch_size=1, return_as="generator")(searches)
    for name, row in rows.items():
        yield name, row | {"FLAML": statistics.mean(islice(scores, BLEND_FOLDS))}


def table_of(rows: Iterator[tuple[str, dict[str, float]]]) -> pd.DataFrame:
    made = {}
    for name, row in rows:
        made[name] = row
        print(f"{name:28}", "  ".join(f"{label} {value:.3f}" for label, value in row.items()), flush=True)
    return pd.DataFrame(made).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=["lightgbm", "blend"], default=["lightgbm", "blend"])
    parser.add_argument("--short", action="store_true")
    parser.add_argument("--tables", type=int, help="how many to take: 15, or 6 with --short")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    chosen = list(problems(options.folder, options.tables or (6 if options.short else 15)))
    warm_up()
    if "lightgbm" in options.only:
        lightgbm_row(chosen[0][1])  # both sides start their workers, and import LightGBM there
        table = table_of((name, lightgbm_row(problem)) for name, problem in chosen)
        print(
            f"lightgbm: {statistics.geometric_mean(table['times boosting']):.2f} times boosting (target 3), "
            f"scoring {(table.score - table.boosting).mean():+.4f} on average; "
            f"at worst {table['times its own'].min():.2f} times LightGBM's own best use (target 1).\n"
        )
    if "blend" in options.only:
        budget = 2 if options.short else 10
        table = table_of(blend_rows(chosen, budget))
        share = table.seconds.mean() / (budget * BLEND_FOLDS)
        print(
            f"blend: within {EQUAL} of FLAML or better on {(table.score >= table.FLAML - EQUAL).sum()} of {len(table)} "
            f"(target three in four), in {share:.0%} of its budget (target 20%); "
            f"at worst {(table['best member'] - table.score).max():.4f} behind its best member (target 0.01)."
        )


if __name__ == "__main__":
    main()
