"""How often real tables get the right design, the right columns and the right target.

The folder holds the tables and `tables.json`, their model-labelled answers. Every third table is held back: it is
counted apart and never named, so that no rule can be fitted to it.

    python -m benchmarks.corpus [FOLDER] [--measure design columns target renamed shuffled reordered]
                                [--only TEXT ...] [--skip-held-back] [--most-rows 20000]
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import cvcore
from cvcore import InputError, Problem, Table
from cvcore.techniques import Splits

STUDIED = {"datasets_Loblolly.csv.gz", "housing.csv.gz", "nlme_Pixel.csv.gz"}
"""These fall in the third that is held back, but rules were written with them in view."""
READING: dict[str, dict[str, Any]] = {"watermelon3_0_Ch.csv": {"encoding": "gbk"}}
ABOUT_ROWS = {"related-rows", "time-order", "nearby-rows"}

Labels = dict[str, Any]
Outcome = tuple[str, bool, str]
"""A line of the report, whether the table counts towards it, and what to print about the table if that is bad."""


@dataclass(frozen=True)
class Design:
    """What Foldwise does with a table when it is told only the target."""

    problem: Problem
    splits: Splits
    findings: frozenset[str]

    @classmethod
    def of(cls, table: Table | pd.DataFrame, target: str) -> "Design":
        result = cvcore.evaluate(cvcore.define_problem(table, target), "baseline")
        codes = frozenset(finding.code for finding in cvcore.audit(result, measure=False))
        return cls(result.problem, result.splits, codes & ABOUT_ROWS)

    def __str__(self) -> str:
        by = self.problem.time if self.splits.forward else self.problem.groups
        return f"{self.splits.name} by {getattr(by, 'name', None)}, findings {sorted(self.findings)}"

    @property
    def outline(self) -> tuple[object, ...]:
        """What must stay the same when only names or order change."""
        groups = self.problem.groups
        return self.splits.forward, None if self.splits.forward or groups is None else groups.nunique(), self.findings

    def is_a(self, wanted: str) -> bool:
        kind, _, column = wanted.partition(":")
        if kind == "space":
            return "nearby-rows" in self.findings
        if kind == "time":
            return self.splits.forward and (not column or self._goes_forward_in(self._codes(column)))
        if kind == "groups":
            codes = self._codes(column)
            return not any(np.isin(codes[test], codes[train][codes[train] >= 0]).any() for train, test in self.splits)
        tested = np.unique(np.concatenate([test for _, test in self.splits]))
        return len(tested) == len(self.problem.y) and not self.findings - {"nearby-rows"}

    def _codes(self, column: str) -> np.ndarray:
        return pd.factorize(self.problem.table.frame[column].loc[self.problem.X.index], sort=True)[0]

    def _goes_forward_in(self, times: np.ndarray) -> bool:
        return all(times[train].max() <= times[test].min() for train, test in self.splits)


def renamed(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    return frame.rename(columns={name: f"c{place}" for place, name in enumerate(frame, 1) if name != target})


def shuffled(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


def reordered(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    return frame.sample(frac=1, axis="columns", random_state=0)


CHANGES: dict[str, Callable[[pd.DataFrame, str], pd.DataFrame]] = {
    change.__name__: change for change in (renamed, shuffled, reordered)
}
MEASURES = ("design", "columns", "target", *CHANGES)


def judge(table: Table, labels: Labels, measures: Sequence[str]) -> Iterator[Outcome]:
    target = labels["target"]
    if "target" in measures and labels["target_is_evident"]:
        guesses = cvcore.guess_targets(table)
        yield "Target right first time", guesses[0] == target, f"guessed {guesses[:3]}"
        yield "Target within three", target in guesses[:3], ""
    if set(measures) == {"target"}:
        return
    design = Design.of(table, target)
    right_design = any(map(design.is_a, labels["designs"]))
    features = set(design.problem.features)
    used, lost = features.intersection(labels["left_out"]), set(labels["kept"]) - features
    if "design" in measures:
        yield "Right design", right_design, f"wanted {labels['designs']}, got {design}"
    if "columns" in measures:
        yield "Right columns", not (used or lost), f"wrongly used {sorted(used)}, wrongly left out {sorted(lost)}"
    if "design" in measures and "columns" in measures:
        yield "Both right", right_design and not (used or lost), ""
    for name, change in CHANGES.items():
        # Without a time column the order of the rows may be all that tells the time.
        if name in measures and (name != "shuffled" or _has_time_column(design, labels)):
            changed = Design.of(change(table.frame, target), target)
            yield f"Same design when {name}", changed.outline == design.outline, f"{design} became {changed}"


def _has_time_column(design: Design, labels: Labels) -> bool:
    return design.problem.time is not None or any(wanted.startswith("time:") for wanted in labels["designs"])


def outcomes_of(path: Path, labels: Labels, measures: Sequence[str], most_rows: int | None) -> list[Outcome]:
    """A table that is refused fails every rate that it has not been judged on yet."""
    outcomes: list[Outcome] = []
    try:
        table = cvcore.read_table(path, **READING.get(path.name, {}))
        if not most_rows or len(table.frame) <= most_rows:
            outcomes.extend(judge(table, labels, measures))
    except InputError as error:
        lines = ["Right design"] * ("design" in measures) + ["Right columns"] * ("columns" in measures)
        lines += ["Both right"] * (len(lines) == 2)
        if "target" in measures and labels["target_is_evident"]:
            lines += ["Target right first time", "Target within three"]
        judged = {line for line, _, _ in outcomes}
        outcomes += [(line, False, f"refused: {error}") for line in lines if line not in judged]
    return outcomes


def _rate(results: list[bool]) -> str:
    return f"{sum(results)} of {len(results)} ({np.mean(results):.0%})" if results else "not run"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--measure", nargs="+", choices=MEASURES, default=MEASURES)
    parser.add_argument("--only", nargs="+", metavar="TEXT", help="tables whose names hold one of these")
    parser.add_argument("--skip-held-back", action="store_true", help="implied by --only")
    parser.add_argument("--most-rows", type=int, help="skip larger tables")
    options = parser.parse_args()

    tables = json.loads((options.folder / "tables.json").read_text(encoding="utf-8"))
    results: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: {False: [], True: []})
    for place, name in enumerate(sorted(tables)):
        held_back = place % 3 == 2 and name not in STUDIED
        if held_back and (options.skip_held_back or options.only):
            continue
        if options.only and not any(text in name for text in options.only):
            continue
        for line, right, detail in outcomes_of(options.folder / name, tables[name], options.measure, options.most_rows):
            results[line][held_back].append(right)
            if detail and not (right or held_back):
                print(f"{name}: not “{line}”: {detail}", flush=True)
    print("\n| | Tables used in development | Tables held back |\n|---|---|---|")
    for line, parts in results.items():
        print(f"| {line} | {_rate(parts[False])} | {_rate(parts[True])} |")


if __name__ == "__main__":
    main()
