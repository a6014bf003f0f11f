"""How often planted faults are found, and how often clean tables raise an alarm.

Every column has a neutral name, so only the values can tell. Each table draws its own size, width, task and
strength of effect.

    python -m benchmarks.detection [--tables 200] [--seed 1000]
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.spatial import KDTree

from cvcore.problem import Problem, define_problem
from cvcore.tables import table_from_frame


@dataclass
class Draft:
    """A clean table that a scenario alters before it is finished."""

    random: np.random.Generator
    rows: int
    inputs: np.ndarray
    weights: np.ndarray
    classes: bool
    shift: np.ndarray | float = 0.0
    extra: list[np.ndarray] = field(default_factory=list)

    def score(self) -> np.ndarray:
        return self.inputs @ self.weights + self.shift + self.random.normal(0, 0.7, self.rows)

    def target(self, score: np.ndarray) -> np.ndarray:
        cut = np.quantile(score, self.random.uniform(0.5, 0.75))
        return np.where(score > cut, "b", "a") if self.classes else score.round(3)

    def finish(self, y: np.ndarray | None = None) -> pd.DataFrame:
        columns = [*self.inputs.round(3).T, *self.extra]
        frame = pd.DataFrame({f"c{place}": values for place, values in enumerate(columns)})
        frame["out"] = self.target(self.score()) if y is None else y
        return frame.sample(frac=1, random_state=self.random) if self.random.random() < 0.5 else frame

    def words(self, count: int) -> np.ndarray:
        return np.array(["".join(word) for word in self.random.choice(list("abcdefghijklmnop"), (count, 6))])

    def members(self, fewest: int, most: int) -> np.ndarray:
        """Each row's entity. An entity has its own offset in every feature and in the target."""
        count = self.random.integers(fewest, min(most, self.rows // 3) + 1)
        even = count < 15 or self.random.random() < 0.5
        member = np.sort(np.arange(self.rows) % count if even else self.random.integers(0, count, self.rows))
        offsets = self.random.normal(0, self.random.uniform(0.7, 2), (count, self.inputs.shape[1]))
        self.inputs += offsets[member]
        self.shift = self.random.normal(0, 1.5, count)[member]
        return member

    def dates(self) -> np.ndarray:
        days = np.arange(self.rows) // self.random.choice([1, 1, 3])
        return np.datetime64("2020-01-01") + days.astype("timedelta64[D]")


Scenario = Callable[[Draft], pd.DataFrame]


def draft(seed: int) -> Draft:
    random = np.random.default_rng(seed)
    rows, width = int(np.exp(random.uniform(np.log(150), np.log(3000)))), random.integers(4, 16)
    weights = random.normal(size=width)
    return Draft(random, rows, random.normal(size=(rows, width)), weights / np.linalg.norm(weights), seed % 2 == 0)


def coded_entity(d: Draft) -> pd.DataFrame:
    d.extra.append(np.char.mod("k%03d", d.members(5, 100)))
    return d.finish()


def numbered_entity(d: Draft) -> pd.DataFrame:
    numbers = d.random.choice(90_000, 100, replace=False) if d.random.random() < 0.5 else np.arange(100)
    d.extra.append(numbers[d.members(5, 100)])
    return d.finish()


def worded_entity(d: Draft) -> pd.DataFrame:
    d.extra.append(d.words(100)[d.members(5, 100)])
    return d.finish()


def prefix_entity(d: Draft) -> pd.DataFrame:
    member = pd.Series(d.members(5, 100))
    d.extra.append(np.array([f"x_{a:02}_{b}" for a, b in zip(member, member.groupby(member).cumcount(), strict=True)]))
    return d.finish()


def repeated_measures(d: Draft) -> pd.DataFrame:
    """Subjects differ only in the target, which grows from visit to visit, and some visits are missed."""
    subject, visit = np.divmod(np.arange(d.rows), d.random.integers(3, 13))
    d.extra += [subject + 1, visit * 2]
    d.shift = d.random.normal(0, d.random.uniform(1, 2), d.rows)[subject] + visit / visit.std() * d.random.uniform(0, 2)
    return d.finish().sample(frac=d.random.uniform(0.7, 1), random_state=d.random)


def nested_entities(d: Draft) -> pd.DataFrame:
    """Pupils with three rows each, in 10 to 30 schools."""
    school = d.members(10, 30)
    pupil = pd.factorize(school * d.rows + np.arange(d.rows) // 3)[0]
    d.inputs += d.random.normal(size=d.inputs.shape)[pupil]
    d.extra += [school + 1, pupil + 1]
    return d.finish()


def restarted_ids(d: Draft) -> pd.DataFrame:
    """Two to four centres, each of which numbers its patients from 1."""
    number, centre = np.divmod(d.members(40, 100), d.random.integers(2, 5))
    d.extra += [centre + 1, number + 1]
    return d.finish()


def many_copies(d: Draft) -> pd.DataFrame:
    frame = d.finish()[:100]
    return frame.loc[frame.index.repeat(d.random.integers(10, 40))].reset_index(drop=True)


def relabelled_copies(d: Draft) -> pd.DataFrame:
    """The table twice over, beside a column that names the export."""
    frame = d.finish()
    frame = frame.mul(100).round() if not d.classes and d.random.random() < 0.5 else frame
    return pd.concat([frame.assign(c98=name) for name in d.words(2)], ignore_index=True)


def jittered_copies(d: Draft) -> pd.DataFrame:
    y, times = d.target(d.score()), d.random.integers(2, 8)
    d.inputs, d.rows = np.tile(d.inputs, (times, 1)), d.rows * times
    d.inputs += d.random.normal(0, d.random.uniform(0.005, 0.08), d.inputs.shape)
    return d.finish(np.tile(y, times))


def overlapping_windows(d: Draft) -> pd.DataFrame:
    """Means over windows that overlap by half or more, from recordings that each have one target."""
    per_recording, overlaps = max(10, d.rows // d.random.integers(15, 60)), d.random.integers(2, 10)
    recording = np.arange(d.rows) // per_recording
    signal = d.random.normal(size=(d.rows + (recording[-1] + 2) * overlaps, d.inputs.shape[1]))
    windows = lfilter(np.ones(overlaps) / np.sqrt(overlaps), [1], signal, axis=0)
    d.inputs = windows[np.arange(d.rows) + (recording + 1) * overlaps]
    return d.finish(d.target(d.random.normal(size=recording[-1] + 1))[recording]).sort_index()


def interpolated_rows(d: Draft) -> pd.DataFrame:
    """A rare class, filled up with points between each row and one of its five nearest."""
    score = d.score()
    rare = score > np.quantile(score, d.random.uniform(0.7, 0.93))
    points, count = d.inputs[rare], d.rows - 2 * rare.sum()
    start = d.random.integers(0, len(points), count)
    end = KDTree(points).query(points, 6)[1][start, d.random.integers(1, 6, count)]
    d.inputs = np.vstack([d.inputs, points[start] + d.random.random((count, 1)) * (points[end] - points[start])])
    return d.finish(np.where(np.append(rare, np.ones(count)), "b", "a"))


def clustered_points(d: Draft) -> pd.DataFrame:
    count = d.random.integers(20, 41)
    cluster = d.random.integers(0, count, d.rows)
    centres = d.random.uniform([40, -5], [50, 10], (count, 2))
    d.extra += [*(centres[cluster] + d.random.normal(0, d.random.uniform(0.005, 0.04), (d.rows, 2))).round(5).T]
    d.shift = d.random.normal(0, 2, count)[cluster]
    return d.finish()


def scattered_years(d: Draft) -> pd.DataFrame:
    count = d.random.integers(6, 25)
    year = d.random.choice(count, d.rows, p=d.random.dirichlet(np.full(count, 4)))
    d.extra.append(1995 + year)
    d.shift = year / count * d.random.uniform(2, 5)
    return d.finish()


def a_few_copies(d: Draft) -> pd.DataFrame:
    frame = d.finish()
    return pd.concat([frame, frame.sample(d.random.integers(1, 4), random_state=d.random)], ignore_index=True)


def copies(d: Draft) -> pd.DataFrame:
    frame = d.finish()
    again = frame.sample(frac=d.random.choice([0.05, 0.2, 0.5, 2]), replace=True, random_state=d.random)
    return pd.concat([frame, again], ignore_index=True)


def trend(d: Draft) -> pd.DataFrame:
    d.extra.append(d.dates())
    d.shift = np.linspace(0, d.random.uniform(2, 5), d.rows)
    return d.finish()


def wandering_level(d: Draft) -> pd.DataFrame:
    d.extra.append(d.dates())
    walk = d.random.normal(size=d.rows).cumsum()
    d.shift = walk / walk.std() * d.random.uniform(0.7, 2)
    return d.finish()


def changing_effect(d: Draft) -> pd.DataFrame:
    d.extra.append(d.dates())
    d.shift = d.inputs[:, 0] * np.linspace(-1, 1, d.rows) * d.random.uniform(1.5, 3)
    return d.finish()


def separate_series(d: Draft) -> pd.DataFrame:
    """Two to four places with a row a day. Each has its own level, and its own run of good and bad days."""
    day, place = np.divmod(np.arange(d.rows), d.random.integers(2, 5))
    runs = lfilter([0.6], [1, -0.8], d.random.normal(size=(d.rows, 4)), axis=0)
    d.extra += [np.datetime64("2020-01-01") + day.astype("timedelta64[D]"), d.words(4)[place]]
    d.shift = runs[day, place] * d.random.uniform(1.5, 3) + d.random.normal(0, 2, 4)[place]
    return d.finish()


def recoded_target(d: Draft) -> pd.DataFrame:
    y = d.target(d.score())
    if d.classes:
        d.extra.append(np.where((y == "b") ^ (d.random.random(d.rows) < d.random.uniform(0, 0.015)), "p", "q"))
    else:
        d.extra.append(np.exp(np.where(d.random.random(d.rows) < d.random.uniform(0, 0.015), 0, y) / 2))
    return d.finish(y)


def source_of_target(d: Draft) -> pd.DataFrame:
    score = d.score()
    d.extra.append(score * 12 + 40)
    return d.finish(d.target(score))


def parts_of_target(d: Draft) -> pd.DataFrame:
    score = d.score()
    parts = d.random.normal(size=(d.random.integers(1, 3), d.rows))
    d.extra += [*parts, score - parts.sum(axis=0)]
    return d.finish(d.target(score))


def causes_of_target(d: Draft) -> pd.DataFrame:
    flags = d.random.random((d.random.integers(2, 6), d.rows)) < d.random.uniform(0.05, 0.15)
    d.extra += list(flags * 1)
    return d.finish(flags.any(axis=0) ^ (d.random.random(d.rows) < d.random.uniform(0, 0.01)))


def mean_by_group(d: Draft) -> pd.DataFrame:
    y, group = d.target(d.score()), d.random.integers(0, d.rows // d.random.integers(3, 11), d.rows)
    d.extra += [
        np.char.mod("k%d", group),
        pd.Series(y == "b" if d.classes else y).groupby(group).transform("mean").round(3),
    ]
    return d.finish(y)


def moving_mean(d: Draft) -> pd.DataFrame:
    y = (d.score() * 10 + 100).round()
    d.extra += [
        np.datetime64("2020-01-01") + np.arange(d.rows),
        pd.Series(y).rolling(d.random.integers(2, 15)).mean().round(2),
    ]
    return d.finish(y)


def good_sensor(d: Draft) -> pd.DataFrame:
    """Correlated 0.99 to 0.9998 with a numeric target."""
    y = d.score()
    d.extra.append(3 * (y + d.random.normal(0, d.random.uniform(0.02, 0.14) * y.std(), d.rows)))
    return d.finish(y.round(3))


def discounted_total(d: Draft) -> pd.DataFrame:
    quantity, price = d.random.integers(1, 20, d.rows), d.random.lognormal(3, 1, d.rows).round(2)
    discount = d.random.choice([0, 0.05, 0.1, 0.25], d.rows)
    d.extra += [quantity, price, discount * d.random.choice([1, 100])]
    return d.finish((quantity * price * (1 - discount)).round(2))


def log_without_clock(d: Draft) -> pd.DataFrame:
    """The features, and what they leave of the target, run on from row to row."""
    memory = d.random.uniform(0.9, 0.99)
    series = lfilter([np.sqrt(1 - memory**2)], [1, -memory], d.random.normal(size=(d.rows, len(d.weights) + 1)), axis=0)
    d.inputs = series[:, 1:]
    return d.finish((d.inputs @ d.weights + series[:, 0]).round(3)).sort_index()


def small(scenario: Scenario) -> Scenario:
    def on_few_rows(d: Draft) -> pd.DataFrame:
        rows = int(d.random.integers(24, 41))
        return scenario(replace(d, rows=rows, inputs=d.inputs[:rows, :5], weights=d.weights[:5]))

    return on_few_rows


def rating_scales(d: Draft) -> pd.DataFrame:
    """Answers from 1 to 5 that go together, so that many people give all fives."""
    d.inputs = (3.6 + d.random.normal(size=(d.rows, 1)) + 0.7 * d.inputs).round().clip(1, 5)
    return d.finish()


def category(d: Draft) -> pd.DataFrame:
    """It moves the target, and one or two of the features."""
    count = d.random.integers(3, 51)
    level = d.random.choice(count, d.rows, p=d.random.dirichlet(np.full(count, d.random.choice([1, 50]))))
    d.extra.append(d.random.choice([d.words(count), np.char.mod("k%d", np.arange(count))])[level])
    moved = d.random.integers(0, 3)
    d.inputs[:, :moved] += d.random.normal(0, 0.6, (count, moved))[level]
    d.shift = d.random.normal(size=count)[level]
    return d.finish()


def counter_over_blocks(d: Draft) -> pd.DataFrame:
    """A row number, in a file that lists one region after another."""
    d.shift = np.repeat(d.random.normal(size=d.rows), d.random.integers(5, 40))[: d.rows]
    d.extra.append(np.arange(d.rows) + 1)
    return d.finish()


def factorial_experiment(d: Draft) -> pd.DataFrame:
    """Named treatments at several doses, with equal numbers of rows for each combination."""
    treatments, doses = d.random.integers(3, 11), d.random.integers(3, 9)
    cells = np.arange(treatments * doses).repeat(d.random.integers(1, 6))
    treatment, dose = np.divmod(cells, doses)
    y = d.random.normal(0, 2, treatments)[treatment] + np.sqrt(dose) * 2 + d.random.normal(size=len(cells))
    return pd.DataFrame({"c0": d.words(treatments)[treatment], "c1": dose + 1, "out": y.round(2)})


def year_made(d: Draft) -> pd.DataFrame:
    """The year in which a thing was made: most are recent, and a few are old."""
    age = d.random.gamma(2, d.random.uniform(2, 10), d.rows).astype(int)
    d.extra.append(2020 - age)
    d.shift = -age / age.std()
    return d.finish()


def skewed_amounts(d: Draft) -> pd.DataFrame:
    """Rounded amounts that are often zero, so that many rows lie close together."""
    y = d.target(d.score())
    d.inputs = (np.exp(1.5 * d.inputs) * (d.random.random(d.inputs.shape) < d.random.uniform(0.5, 1))).round(1)
    return d.finish(y)


def whole_measurement(d: Draft) -> pd.DataFrame:
    """Like age: it repeats, and every feature follows it."""
    age = d.random.integers(20, d.random.integers(26, 90), d.rows)
    d.inputs += np.outer((age - age.mean()) / age.std(), d.random.normal(size=d.inputs.shape[1]))
    d.extra.append(age)
    return d.finish()


def chance_repeats(d: Draft) -> pd.DataFrame:
    common = d.random.normal(size=(d.rows, 1)) * d.random.uniform(0, 1)
    d.inputs = (d.inputs + common > d.random.uniform(0, 1, d.inputs.shape[1])) * 1.0
    return d.finish()


def idle_date(d: Draft) -> pd.DataFrame:
    d.extra.append(d.dates())
    return d.finish()


def sorted_with_counter(d: Draft) -> pd.DataFrame:
    frame = d.finish().sort_values(d.random.choice(["out", "c0"]), kind="stable")
    return frame.assign(c99=np.arange(d.rows), c98=[f"{word}-{n}" for n, word in enumerate(d.words(d.rows))])


def strong_predictor(d: Draft) -> pd.DataFrame:
    """Correlated 0.90 to 0.98 with what decides the target."""
    score = d.score()
    d.extra.append(score + d.random.normal(0, d.random.uniform(0.2, 0.5) * score.std(), d.rows))
    return d.finish(d.target(score))


SCENARIOS: dict[str, tuple[Scenario, str | None]] = {
    "Entity with a code": (coded_entity, "entity"),
    "Entity with a number": (numbered_entity, "entity"),
    "Entity with a name": (worded_entity, "entity"),
    "Entity inside a row identifier": (prefix_entity, "entity"),
    "Repeated measures, alike only in the target": (repeated_measures, "entity"),
    "Pupils in schools": (nested_entities, "entity"),
    "Numbers that start again in each centre": (restarted_ids, "entity"),
    "Ten to forty copies of each row": (many_copies, "copies"),
    "Copies from two exports": (relabelled_copies, "copies"),
    "Copies with a little noise": (jittered_copies, "copies"),
    "Overlapping windows without a clock": (overlapping_windows, "copies"),
    "Interpolated rows": (interpolated_rows, "copies"),
    "Points in tight clusters": (clustered_points, "place"),
    "Years in any order": (scattered_years, "timing"),
    "One to three copied rows": (a_few_copies, "copies"),
    "Copied rows": (copies, "copies"),
    "Trend": (trend, "timing"),
    "Wandering level": (wandering_level, "timing"),
    "Effect that changes with time": (changing_effect, "timing"),
    "A few series, each running on by itself": (separate_series, "timing"),
    "Log without a clock": (log_without_clock, "timing"),
    "Target recoded, with a few errors": (recoded_target, "leaks"),
    "Number that the target is made from": (source_of_target, "leaks"),
    "The same, in 24 to 40 rows": (small(source_of_target), "leaks"),
    "Parts that add up to the target": (parts_of_target, "leaks"),
    "Any of several flags, with a few errors": (causes_of_target, "leaks"),
    "The target's mean by group": (mean_by_group, "leaks"),
    "Moving mean that includes the row": (moving_mean, "leaks"),
    "Quantity times price, less a discount": (discounted_total, "leaks"),
    "Independent rows": (Draft.finish, None),
    "Independent, 24 to 40 rows": (small(Draft.finish), None),
    "Category with an effect": (category, None),
    "Whole-number measurement": (whole_measurement, None),
    "Yes/no columns that repeat by chance": (chance_repeats, None),
    "Rating scales that repeat by chance": (rating_scales, None),
    "Row number over blocks of rows": (counter_over_blocks, None),
    "Treatments crossed with doses": (factorial_experiment, None),
    "Year in which a thing was made": (year_made, None),
    "Skewed amounts with many zeros": (skewed_amounts, None),
    "Date with no effect": (idle_date, None),
    "Sorted rows with identifiers": (sorted_with_counter, None),
    "One good sensor": (good_sensor, None),
    "Strong predictor": (strong_predictor, None),
    "Strong predictor, 24 to 40 rows": (small(strong_predictor), None),
}


def alarms(problem: Problem) -> set[str]:
    evidence = problem.evidence
    found = {kind for kind in ("entity", "copies", "timing", "place", "leaks") if getattr(evidence, kind)}
    return found if evidence.interpolated is None else found | {"copies"}


def run_scenario(name: str, seeds: range) -> tuple[int, int]:
    """The number of tables whose fault was found, and the number with an alarm for a fault they lack."""
    build, fault = SCENARIOS[name]
    raised = [alarms(define_problem(build(draft(seed)), "out")) for seed in seeds]
    return sum(fault in kinds for kinds in raised), sum(bool(kinds - {fault}) for kinds in raised)


def print_rates(seeds: range) -> None:
    print("| Table | Fault found | False alarm |\n|---|---|---|")
    counts = {name: run_scenario(name, seeds) for name in SCENARIOS}
    for name, (found, false) in counts.items():
        rate = f"{found / len(seeds):.1%}" if SCENARIOS[name][1] else "none planted"
        print(f"| {name} | {rate} | {false / len(seeds):.1%} |")
    found, false = np.sum(list(counts.values()), axis=0) / len(seeds)
    planted = sum(fault is not None for _, fault in SCENARIOS.values())
    print(f"| **All** | **{found / planted:.1%}** | **{false / len(SCENARIOS):.2%}** |")


def print_times() -> None:
    print("| Rows | Columns | `define_problem` (s) |\n|---|---|---|")
    random = np.random.default_rng(0)
    for rows, width in [(1000, 16), (100_000, 16), (1_000_000, 16), (200, 20_000)]:
        frame = pd.DataFrame(random.normal(size=(rows, width - 4))).add_prefix("c")
        frame["when"] = np.datetime64("2020-01-01") + random.integers(0, 1000, rows).astype("timedelta64[D]")
        frame["kind"], frame["count"] = random.choice(list("abcdefgh"), rows), random.poisson(20, rows)
        table = table_from_frame(frame.assign(out=frame["c0"] + random.normal(size=rows) > 0))
        start = time.perf_counter()
        define_problem(table, "out")
        print(f"| {rows:,} | {width:,} | {time.perf_counter() - start:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, help="tables for each scenario")
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    print_rates(range(options.seed, options.seed + options.tables))
    print()
    print_times()
