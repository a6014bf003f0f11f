"""Why a second file may score otherwise than cross-validation said."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from cvcore.problem import Problem
from cvcore.problem.identifiers import identifiers_of
from cvcore.scoring import Result, Score
from cvcore.words import counted, listed, number, quoted

FALSE_ALARMS = 0.05
"""How often two files from one source may show a shifted column, over all their columns."""
LEAST_SHIFT = 0.1
"""With many rows any difference is beyond chance. One that moves fewer of the rows than this explains little."""
LEAST_EXPECTED = 5
"""Labels that are expected in fewer rows are pooled, as the chi-squared test needs."""

ReasonCode = Literal["copied-rows", "shared-entities", "new-categories", "shifted-column"]


@dataclass(frozen=True)
class Reason:
    """One way in which a second file is unlike the first, or too like it."""

    code: ReasonCode
    columns: tuple[str, ...]
    share: float
    """The share of the second file's rows that it concerns. For a shift, the share that would have to move."""
    message: str
    score_without: float | None = None
    """The score on the other rows, where it concerns some rows and not others."""


def reasons_for_gap(problem: Problem, tested: Result, score: Score) -> tuple[Reason, ...]:
    """Return the reasons. `tested` has the rows of `problem` and then the second file's, and `score` is on those."""
    both, n_first = tested.problem, len(problem.y)
    reasons = []
    for code, columns, rows, words in (*_overlaps(problem, both), *_new_categories(both, n_first)):
        message = f"{rows.sum():,} of the {counted(len(rows), 'row')} {words}."
        without = np.nan if rows.all() else float(score.metric.score(tested.run().scored.take(~rows))[0])
        if not np.isnan(without):
            message += f" Without them, {score.metric.in_sentence} is {score.metric.format(without)}."
        reasons.append(Reason(code, columns, float(rows.mean()), message, None if np.isnan(without) else without))
    return (*reasons, *sorted(_shifts(both, n_first), key=lambda reason: -reason.share))


def entities_in(problem: Problem, frame: pd.DataFrame) -> pd.Series | None:
    """Return who or what each row of `frame` describes, or None if no column of the problem says."""
    if not (columns := _entity_columns(problem)):
        return None
    entity, first = problem.evidence.entity, frame[columns[0]]
    if entity and entity.prefix and columns == [entity.column]:
        return first.str.replace(*entity.prefix, regex=True)
    return first if len(columns) == 1 else frame.groupby(columns, sort=False).ngroup()


def _entity_columns(problem: Problem) -> list[str]:
    """Return the columns that name the groups, or else an identifier that does more than count rows."""
    entity, frame = problem.evidence.entity, problem.table.frame
    groups = [name for name, role in problem.roles.items() if role.kind == "group"]
    named = [name for name in identifiers_of(problem) if problem.roles[name].kind == "left out"]
    named = [name for name in named if frame[name].dtype.kind not in "if" or frame[name].min() > len(frame)]
    return groups or (list(entity.columns) if entity and entity.column in frame else named[:1])


Flagged = tuple[ReasonCode, tuple[str, ...], np.ndarray, str]
"""A code, its columns, the second file's rows that it concerns, and what is said of them."""


def _overlaps(problem: Problem, both: Problem) -> Iterator[Flagged]:
    n_first = len(problem.y)
    hashes = pd.util.hash_pandas_object(both.X, index=False)
    first, copied = hashes.iloc[:n_first], hashes.iloc[n_first:].isin(hashes.iloc[:n_first]).to_numpy()
    # Where few rows are possible, new ones match by chance, about as often as the first file's match each other.
    by_chance = 0 if problem.evidence.copies else first.duplicated(keep=False).mean()
    if copied.any() and stats.binom.sf(copied.sum() - 1, len(copied), by_chance) < FALSE_ALARMS / 10:
        yield "copied-rows", (), copied, "are copies of rows that the model learned from, which flatters the score"
    if (entities := entities_in(problem, both.table.frame)) is not None:
        shared = entities.iloc[n_first:].isin(entities.iloc[:n_first].dropna()).to_numpy()
        columns = tuple(_entity_columns(problem))
        if shared.any() and problem.structure != "time":  # a forecast is for the same stores
            words = f"have a {listed(map(quoted, columns))} that the model learned from, so they are not new cases"
            yield "shared-entities", columns, shared, words


def _new_categories(both: Problem, n_first: int) -> Iterator[Flagged]:
    for name in both.recipe.sources:
        column, known = both.table.frame[name].iloc[n_first:], both.recipe.rules[name].categories
        if known and (new := (column.notna() & ~column.isin(known)).to_numpy()).any():
            examples = listed(map(quoted, column[new].unique()), 3)
            yield "new-categories", (name,), new, f"have a {quoted(name)} that the model has not seen ({examples})"


def _shifts(both: Problem, n_first: int) -> Iterator[Reason]:
    """Yield the columns, the target among them, whose values are spread otherwise than chance would give."""
    frame, rules = both.table.frame, both.recipe.rules
    names = [name for name in both.recipe.sources if rules[name].kind != "label" or rules[name].categories]
    names = [name for name in (*names, both.target) if both.roles[name].kind != "time"]
    for name in names:
        column = both.y if name == both.target else frame[name]
        as_labels = column.dtype.kind not in "ifM" or bool(rules[name].categories) or column.nunique() <= 2
        as_labels |= name == both.target and both.task == "classification"
        first, second = column.iloc[:n_first], column.iloc[n_first:]
        tests = [_label_shift] if as_labels else [_number_shift, _missing_shift]
        found, level = [test(first, second) for test in tests], FALSE_ALARMS / len(names) / len(tests)
        share, words = max(((share, words) for share, p, words in found if p < level), default=(0.0, ""))
        if share >= LEAST_SHIFT or (share and name == both.target):
            yield Reason("shifted-column", (name,), share, f"{quoted(name)} has shifted: {words} in the first file.")


def _number_shift(first: pd.Series, second: pd.Series) -> tuple[float, float, str]:
    """Return Kolmogorov and Smirnov's distance, its p-value, and the shift in words."""
    first, second = first.dropna(), second.dropna()
    if first.empty or second.empty:
        return 0, 1, ""
    test = stats.ks_2samp(first.to_numpy().astype(float), second.to_numpy().astype(float), method="asymp")
    return float(test.statistic), float(test.pvalue), f"most rows run from {_span(second)}, against {_span(first)}"


def _span(column: pd.Series) -> str:
    """Return the middle four fifths of the values: '2 to 69'."""
    ends = column.quantile([0.1, 0.9], interpolation="nearest")
    if column.dtype.kind == "M":
        return " to ".join(ends.dt.strftime("%Y-%m-%d"))
    return " to ".join(f"{end:,.0f}" if end % 1 == 0 and abs(end) < 1e12 else number(end) for end in ends)


def _missing_shift(first: pd.Series, second: pd.Series) -> tuple[float, float, str]:
    share, p, _ = _label_shift(first.isna(), second.isna())
    return share, p, f"it is missing in {second.isna().mean():.0%} of rows, against {first.isna().mean():.0%}"


def _label_shift(first: pd.Series, second: pd.Series) -> tuple[float, float, str]:
    """Return the total variation distance, the chi-squared test's p-value, and the largest change in words."""
    codes, labels = pd.factorize(pd.concat([first, second]), use_na_sentinel=False)
    counts = np.array([np.bincount(part, minlength=len(labels)) for part in np.split(codes, [len(first)])])
    rare = counts.sum(axis=0) * counts.sum(axis=1).min() / counts.sum() < LEAST_EXPECTED
    pooled = np.column_stack([counts[:, ~rare], counts[:, rare].sum(axis=1)]) if rare.any() else counts
    old, new = counts / counts.sum(axis=1, keepdims=True)
    most = int(np.round(new - old, 9).argmax() if len(labels) == 2 else np.abs(new - old).argmax())
    label = "missing" if pd.isna(labels[most]) else quoted(labels[most])
    distance = np.abs(np.diff(pooled / pooled.sum(axis=1, keepdims=True), axis=0)).sum() / 2
    words = f"it is {label} in {new[most]:.0%} of rows, against {old[most]:.0%}"
    return float(distance), float(stats.chi2_contingency(pooled).pvalue), words
