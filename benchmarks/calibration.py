"""How often the true score is worse than its 95% interval, and how wide the intervals are.

    python -m benchmarks.calibration [--tables 200] [--seed 5000000] [--only claims]

Each table is cross-validated, and the model is then fitted on all its rows and scored on new ones: rows of new groups
where there are groups, and the next period's forward in time. Where the result says that it is for fewer training
rows, the model is fitted on that many.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

import cvcore
from benchmarks.generators import HELD_BACK, SCENARIOS, Scenario
from cvcore import Problem, Result
from cvcore.runtime.work import inside_task
from cvcore.scoring.training_size import training_size_note

TARGET = 0.05
METRICS = {"regression": ["rmse", "r2", "mae"], "classification": ["accuracy", "f1", "roc_auc", "log_loss"]}
FORWARD_METRICS = ["rmse", "mae", "wape"]


def problems(scenario: Scenario, seeds: range) -> Iterator[Problem]:
    """Yield each seed's table as a problem. Only the first is defined, as that is slower than the rest of the work."""
    template = None
    for seed in seeds:
        random = np.random.default_rng([seed, *scenario.name.encode()])
        frame = scenario.draw(random, scenario.rows)
        if template is None:
            features = [name for name in frame if name.startswith("x")]
            groups, time = (name if name in frame else False for name in ("group", "time"))
            positive = 1 if scenario.task == "classification" else None
            template = cvcore.define_problem(
                frame, "y", task=scenario.task, positive=positive, features=features, groups=groups, time=time
            )
        X = pd.DataFrame({name: (frame if name in frame else template.X)[name] for name in template.X})
        yield replace(template, X=X, y=frame.y, key=random.bytes(16).hex())


def truth(whole: Problem, result: Result, model: str) -> Result:
    """Return the final model, tested on the rows of `whole` that come after those of `result`."""
    splits = result.splits
    seen = splits.train(0) if training_size_note(splits) else np.arange(splits.n_rows)
    end = splits.n_rows + splits.test_sizes[-1] if splits.forward else len(whole.y)
    return cvcore.evaluate(whole, model, [(seen, np.arange(splits.n_rows, end))], result.seed)


def measured(scenario: Scenario, seeds: range) -> pd.DataFrame:
    """Return a row for each metric: the shares of tables with the truth worse, better or unbounded, and the widths."""
    rows = []
    for seed, whole in zip(seeds, problems(scenario, seeds), strict=True):
        result = cvcore.evaluate(whole.take(np.arange(scenario.rows)), scenario.model, scenario.technique, seed)
        true, by_t = truth(whole, result, scenario.model), replace(result, interval="corrected_t")
        forward = result.splits.forward and scenario.task == "regression"
        for metric in FORWARD_METRICS if forward else METRICS[scenario.task]:
            score, value = result.score(metric=metric), true.score(metric=metric).estimate
            if np.isnan([score.estimate, value]).any():
                continue
            sign = score.metric.sign
            (worst, best), (t_worst, t_best) = (
                sorted(sign * end for end in each.interval) for each in (score, by_t.score(metric=metric))
            )
            width, t_width = (best - worst, t_best - t_worst) if np.isfinite(worst) else (np.nan, np.nan)
            ends = sign * value < worst, sign * value > best, np.isinf(worst), sign * value < t_worst
            rows.append((metric, *ends, width, t_width))
    shares, widths = ["worse", "better", "no limit", "t worse"], ["width", "t width"]
    by_metric = pd.DataFrame(rows, columns=["metric", *shares, *widths]).groupby("metric", sort=False)
    return by_metric[shares].mean().join(by_metric[widths].median())


def report(scenarios: list[Scenario], seeds: range) -> None:
    tables = {}
    print("Cells give each metric in turn. Shares are in %; widths are medians, over the corrected t's.\n")
    print(
        "| Scenario | Metrics | Truth worse | Truth better | No limit | Width | Corrected t: worse |\n"
        + "|---" * 7
        + "|"
    )
    for scenario in scenarios:
        table = tables[scenario.name] = measured(scenario, seeds)
        shares = [(100 * table[name]).map("{:.1f}".format) for name in ("worse", "better", "no limit", "t worse")]
        cells = [table.index, *shares[:3], (table.width / table["t width"]).map("{:.2f}".format), shares[3]]
        print(f"| {scenario.name} | " + " | ".join(" / ".join(cell) for cell in cells) + " |", flush=True)
    every = pd.concat(tables)
    print(f"\nOf {len(every)} pairs of scenario and metric, the truth is worse in over {TARGET:.0%} of tables in:")
    print(every.worse[every.worse > TARGET].to_string())
    print(f"The corrected t: in {(every['t worse'] > TARGET).sum()}, and {every['t worse'].max():.1%} at worst.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=5_000_000)
    parser.add_argument("--tables", type=int, default=200, help="for each scenario")
    parser.add_argument("--only", default="", help="the scenarios with this in their name")
    options = parser.parse_args()
    inside_task.set(True)  # fits this small are quicker here than in workers
    chosen = [each for each in SCENARIOS + HELD_BACK if options.only.lower() in each.name.lower()]
    report(chosen, range(options.seed, options.seed + options.tables))
