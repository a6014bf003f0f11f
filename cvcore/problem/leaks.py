"""Columns that give the target away, alone or as a simple sum or product."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy.special import chdtri

from cvcore.problem.agreement import Agreement, amount_agreement, by_threshold, class_agreement, is_banded, ranks_of
from cvcore.problem.columns import Column
from cvcore.problem.evidence import Entity, Leak, Timing
from cvcore.problem.formulas import Formula, by_weight, find_formula
from cvcore.problem.survey import Survey, level_means, standardised

_CERTAIN = 0.995
_ROWS, _MOST_COLUMNS = 5000, 120
_MOST_FORMULAS = 3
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
        scored += [Agreement(column, _CERTAIN, how="bands") for column in columns if is_banded(column, rows, y)]
    # In a slow series, yesterday's value is almost today's, and it is known in time.
    floor = 1 - 0.1 * (1 - timing.persistence) if timing else 0
    alone = {each.column.name: each for each in _far_ahead(scored, floor) if not _has_rival(each, scored, rows, y)}
    leaks = [Leak((name,), each.value, each.how, doubtful=each.doubtful) for name, each in alone.items()]
    # A sum that holds a column which does as well alone says nothing new.
    taken = {each.column.name for each in scored if each.value >= _CERTAIN and each.by_size} | set(alone)
    for _ in range(_MOST_FORMULAS):
        numeric = [column for column in columns if column.kind != "text" and column.name not in taken]
        formula = _formula(numeric, survey, rows[:_ROWS], y[:_ROWS])
        if not formula or formula.agreement < floor:
            break
        terms = [numeric[place] for place in formula.terms]
        leaks.append(_leak_of(formula, terms, survey))
        taken |= set(leaks[-1].columns)
    return tuple(leaks)


def _far_ahead(scored: Sequence[Agreement], floor: float) -> list[Agreement]:
    """Those that are all but certain, or suspect and with a fifth of the errors of the best that is not."""
    rest = max((each.value for each in scored if each.value < each.suspect_from), default=0)
    bar = 1 - (1 - rest) / 5
    return [each for each in scored if each.value >= max(floor, min(_CERTAIN, max(each.suspect_from, bar)))]


def _has_rival(suspect: Agreement, scored: Sequence[Agreement], rows: np.ndarray, y: np.ndarray) -> bool:
    """Whether another measurement tells the classes apart about as well: then they are kinds that really differ."""
    if not suspect.by_size:
        return False
    close = 1 - _CLOSE_BEHIND / (len(y) * (1 - ((np.bincount(y) / len(y)) ** 2).sum()))
    rivals = [each.column for each in scored if each is not suspect and each.by_size and each.value >= max(close, 0.75)]
    values = standardised(_matrix([suspect.column, *rivals], rows))
    ranks = np.column_stack([ranks_of(each) for each in values.T])
    spread, within = (each - level_means(y, each)[1][y] for each in (values, ranks))
    links = standardised(within).T @ standardised(within[:, :1]) / len(y)
    # Not if it hardly varies within a class, as a label with a little noise, or if the rival is its copy.
    varies = spread.var(axis=0) > 0.01
    return bool(varies[0] and (varies & (np.abs(links[:, 0]) < 0.9)).any())


def _leak_of(formula: Formula, terms: list[Column], survey: Survey) -> Leak:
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


def _formula(columns: list[Column], survey: Survey, rows: np.ndarray, y: np.ndarray) -> Formula | None:
    if len(columns) < 2:
        return None
    if survey.target.kind == "number" and (found := find_formula(_matrix(columns, rows), survey.target.numbers[rows])):
        return found
    return _class_sum(columns, rows, y) if survey.task == "classification" else None


def _class_sum(columns: list[Column], rows: np.ndarray, y: np.ndarray) -> Formula | None:
    """Classes that are bands of a sum or difference of two or three measurements, with no gap between them."""
    places = np.flatnonzero([column.continuous or column.distinct > 5 for column in columns])
    if len(places) < 2 or len(y) - np.bincount(y).max() < 30:
        return None
    values = _matrix([columns[place] for place in places], rows)
    heaviest = by_weight(values, y == y[0])[:3]
    for terms in [*combinations(heaviest, 2), *combinations(heaviest, 3)]:
        for signs in product((1, -1), repeat=len(terms) - 1):
            total = values[:, terms] @ (1, *signs)
            known = ~np.isnan(total)
            agreement = by_threshold(total[known], y[known]) if known.mean() > 0.5 else 0
            if agreement >= _CERTAIN and _crowds_the_border(total[known], y[known]):
                return Formula(np.sort(places[list(terms)]), agreement, plain=True)
    return None


def _crowds_the_border(values: np.ndarray, y: np.ndarray) -> bool:
    """A rule cuts through the thick of the rows. Kinds that really differ thin out towards each other."""
    order = np.argsort(values)
    borders = np.flatnonzero(np.diff(y[order]))
    return bool(np.diff(values[order])[borders].min() <= max(np.diff(np.unique(values)).min(), values.std() / 8))
