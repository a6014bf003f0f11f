"""Columns that give the target away, alone or as a simple sum or product."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtri

from cvcore.diagnostics.agreement import (
    CERTAIN,
    Agreement,
    amount_agreement,
    chance_agreement,
    class_agreement,
    class_markers,
    is_banded,
    ranks_of,
)
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Entity, Leak, Timing
from cvcore.diagnostics.formulas import TargetFormula, find_banded_sum, find_formula
from cvcore.diagnostics.survey import Survey, level_means, standardised

_ROWS, _MOST_COLUMNS = 5000, 120
_MOST_FORMULAS, _FAMILY = 3, 4
_EXACT, _ALL = 0.99999, 1 - 1e-9
_CLOSE_BEHIND = 4
"""In rows that a rival gets wrong."""


def find_leaks(survey: Survey, entity: Entity | None, timing: Timing | None) -> tuple[Leak, ...]:
    rows = survey.sample if survey.task == "classification" else survey.sample[:_ROWS]
    columns = _shortlist([c for c in survey.features if not entity or c.name != entity.column], survey)
    # When each entity has one outcome, any fact about it with enough values tells entities apart.
    most_levels = entity.count // 4 if entity and entity.target_share > 0.9 else len(rows) // 3
    if survey.task == "classification":
        y = pd.factorize(survey.target.codes[rows])[0]
        most_levels, tries = max(most_levels, y.max() + 1), len(survey.features)
        scored = [class_agreement(column, rows, y, most_levels, tries) for column in columns]
    else:
        y = survey.target.numbers[rows]
        ranks = ranks_of(y)
        scored = [amount_agreement(column, rows, ranks, most_levels) for column in columns]
        scored += [Agreement(column, CERTAIN, how="bands") for column in columns if is_banded(column, rows, y)]
    # In a slow series, yesterday's value is almost today's, and it is known in time.
    floor = min(1 - 0.1 * (1 - timing.persistence), _ALL) if timing else 0
    suspects = [each for each in _far_ahead(scored, floor) if not _has_rival(each, scored, rows, y)]
    if survey.task == "regression":
        suspects = _one_of_a_family([each for each in suspects if not _shares_a_trend(each, timing, rows, y, floor)])
    alone = {each.column.name: each for each in suspects}
    leaks = [Leak((name,), each.value, each.how, doubtful=each.doubtful) for name, each in alone.items()]
    if survey.task == "classification" and (markers := class_markers(columns, rows, y)):
        leaks.append(Leak(tuple(column.name for column in markers), 1, "sum"))
    # A sum that holds a column which does as well alone says nothing new.
    taken = {each.column.name for each in scored if each.value >= CERTAIN}
    taken |= {name for leak in leaks for name in leak.columns}
    numeric = [column for column in columns if column.kind != "text" and column.name not in taken]
    return (*leaks, *_formula_leaks(numeric, survey, rows[:_ROWS], y[:_ROWS], floor))


def _formula_leaks(columns: list[Column], survey: Survey, rows: np.ndarray, y: np.ndarray, floor: float) -> list[Leak]:
    leaks: list[Leak] = []
    while len(leaks) < _MOST_FORMULAS and (formula := _formula(columns, survey, rows, y)):
        if formula.agreement < floor:
            break
        leaks.append(_leak_of(formula, [columns[place] for place in formula.terms], survey))
        columns = [column for column in columns if column.name not in leaks[-1].columns]
    return leaks


def _far_ahead(scored: Sequence[Agreement], floor: float) -> list[Agreement]:
    """Those that are all but certain, or suspect and with a fifth of the errors of the best that is not."""
    rest = max((each.value for each in scored if each.value < each.suspect_from), default=0)
    bar = 1 - (1 - rest) / 5
    return [each for each in scored if each.value >= max(floor, min(CERTAIN, max(each.suspect_from, bar)))]


def _shares_a_trend(suspect: Agreement, timing: Timing | None, rows: np.ndarray, y: np.ndarray, floor: float) -> bool:
    """All that rises with time agrees in rank. A leak follows the target's small moves as well."""
    is_clock = timing is not None and timing.column == suspect.column.name
    if not is_clock and (floor < CERTAIN or suspect.how != "value" or suspect.column.kind == "text"):
        return False
    values = suspect.column.numbers[rows]
    x, y = standardised(np.column_stack([values, y])[~np.isnan(values)]).T
    powers = np.vander(x, 2 if is_clock else 7)
    return bool(1 - np.var(y - powers @ np.linalg.lstsq(powers, y)[0]) < floor)


def _one_of_a_family(suspects: list[Agreement]) -> list[Agreement]:
    """Several that are close to the target, but not it, are more often its earlier values: sales in 2021, 2022..."""
    close = [each for each in suspects if each.how == "value" and each.value < _EXACT]
    return [replace(each, doubtful=each in close and len(close) >= _FAMILY) for each in suspects]


def _has_rival(suspect: Agreement, scored: Sequence[Agreement], rows: np.ndarray, y: np.ndarray) -> bool:
    """Whether another measurement tells the classes apart about as well: then they are kinds that really differ."""
    if not suspect.by_size:
        return False
    close = 1 - _CLOSE_BEHIND / (len(y) * (1 - chance_agreement(y)))
    rivals = [each.column for each in scored if each is not suspect and each.by_size and each.value >= max(close, 0.75)]
    values = standardised(_matrix([suspect.column, *rivals], rows))
    ranks = np.column_stack([ranks_of(each) for each in values.T])
    spread, within = (each - level_means(y, each)[1][y] for each in (values, ranks))
    within = standardised(within)
    links = within.T @ within[:, :1] / len(y)
    # Not if it hardly varies within a class, as a label with a little noise, or if the rival is its copy.
    varies = spread.var(axis=0) > 0.01
    return bool(varies[0] and (varies & (np.abs(links[:, 0]) < 0.9)).any())


def _leak_of(formula: TargetFormula, terms: list[Column], survey: Survey) -> Leak:
    rates = [term for term in terms if "per" in term.words and not set(term.words).isdisjoint(survey.target.words)]
    names = tuple(term.name for term in (rates if formula.how == "product" and rates else terms))
    beside = tuple(term.name for term in terms if term.name not in names)
    if len(terms) == 1:
        return Leak(names, formula.agreement)
    # Any weights, and nothing else to go on: the y = 2a + b of a classroom.
    doubtful = not formula.plain and not _others_help(survey, names)
    return Leak(names, formula.agreement, formula.how, beside, doubtful)


def _others_help(survey: Survey, names: Sequence[str]) -> bool:
    inputs, owners = survey.inputs(survey.sample)
    links = inputs[:, ~np.isin(owners, names)].T @ survey.outcomes(survey.sample)
    return bool(links.size and (links**2).max() / len(inputs) > chdtri(1, 0.001 / links.size))


def _shortlist(columns: list[Column], survey: Survey) -> list[Column]:
    """In a wide table, the columns whose values or blanks go most with the target."""
    numeric = [column for column in columns if column.kind != "text"]
    if len(numeric) <= _MOST_COLUMNS:
        return columns
    rows = survey.sample[: max(200, 2_000_000 // len(numeric))]
    values, outcomes = _matrix(numeric, rows), survey.outcomes(rows)
    strength = ((outcomes.T @ standardised(values)) ** 2).sum(axis=0)
    if (blank := np.isnan(values)).any():
        strength = np.maximum(strength, ((outcomes.T @ standardised(blank * 1.0)) ** 2).sum(axis=0))
    best = np.sort(np.argsort(-strength)[:_MOST_COLUMNS])
    return [numeric[place] for place in best] + [column for column in columns if column.kind == "text"]


def _matrix(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    return np.array([column.numbers[rows] for column in columns]).T


def _formula(columns: list[Column], survey: Survey, rows: np.ndarray, y: np.ndarray) -> TargetFormula | None:
    if len(columns) < 2:
        return None
    values = _matrix(columns, rows)
    found = find_formula(values, survey.target.numbers[rows]) if survey.target.kind == "number" else None
    if found or survey.task == "regression":
        return found
    return find_banded_sum(values, np.flatnonzero([each.continuous or each.distinct > 5 for each in columns]), y)
