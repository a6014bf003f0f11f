"""The part of a script that makes `folds`, from `X`, `y`, `groups` and `times`.

A technique that is not spelled out here still exports: its folds come with the script, as a file.
"""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from sklearn import model_selection as sk

from cvcore import techniques
from cvcore.diagnostics.split_labels import TEST
from cvcore.export.script.reading import file_stem
from cvcore.export.script.source import Code, ScriptWriter, literal
from cvcore.export.sheets import memberships
from cvcore.problem import Problem
from cvcore.problem.folds import tested_parts
from cvcore.techniques import Splits, Technique
from cvcore.techniques.grouped import MOST_GROUPS_TO_BALANCE, dealt_groups, group_codes
from cvcore.techniques.technique import MOST_QUANTILES
from cvcore.techniques.time_ordered import history_needed, round_horizon, time_steps


@dataclass(frozen=True)
class FoldsRequest:
    """What writing the code for one set of folds takes, whatever the technique."""

    source: ScriptWriter
    problem: Problem
    seed: int
    inner: bool = False
    """Whether `X` and `y` are a training set, not the whole table."""
    departed: bool = False
    """Whether the folds have a note that they are not what scikit-learn's splitter gives."""

    def column(self, name: str) -> str:
        return f"{name}.loc[X.index]" if self.inner else name

    def with_groups(self, labels: str = "y") -> str:
        return f"X, {labels}, {self.column('groups')}"

    def split(self, kind: type, arguments: str = "X", /, **keywords: Any) -> str:
        return f"folds = {self.source.call(kind, **keywords).text}.split({arguments})"

    def shuffling(self, shuffle: bool) -> dict[str, Any]:
        return {"shuffle": True, "random_state": self.seed} if shuffle else {}

    def strata(self, least_rows: str) -> tuple[list[str], str]:
        """Return the lines that make the labels to stratify by, and those labels' name."""
        if self.problem.task == "classification":
            return [], "y"
        return [
            f"n_bands = min({MOST_QUANTILES}, max(len(y) // {least_rows}, 1))  # from low values to high",
            'bands = (y.rank(method="first").astype(int) - 1) * n_bands // len(y)',
        ], "bands"


def _k_fold(technique: techniques.KFold, request: FoldsRequest) -> Iterator[str]:
    once, repeated, arguments = sk.KFold, sk.RepeatedKFold, "X"
    if isinstance(technique, techniques.StratifiedKFold):
        lines, strata = request.strata(str(technique.k))
        once, repeated, arguments = sk.StratifiedKFold, sk.RepeatedStratifiedKFold, f"X, {strata}"
        yield from lines
    if technique.repeats > 1:
        keywords = {"n_splits": technique.k, "n_repeats": technique.repeats, "random_state": request.seed}
        yield request.split(repeated, arguments, **keywords)
    else:
        yield request.split(once, arguments, n_splits=technique.k, **request.shuffling(technique.shuffle))


def _draws(technique: techniques.HoldOut | techniques.MonteCarlo, request: FoldsRequest) -> Iterator[str]:
    share = technique.test_share
    if not getattr(technique, "shuffle", True):
        halves = request.source.call(sk.train_test_split, Code("np.arange(len(X))"), test_size=share, shuffle=False)
        yield f"folds = [{halves.text}]"
        return
    keywords = {"n_splits": technique.fits(request.problem), "test_size": share, "random_state": request.seed}
    if not technique.stratify:
        yield request.split(sk.ShuffleSplit, **keywords)
        return
    lines, strata = request.strata("max(2, int(np.ceil(len(y) / min(n_test, len(y) - n_test))))")
    if lines:
        yield f"n_test = np.ceil({share} * len(y))"
        yield from lines
    yield request.split(sk.StratifiedShuffleSplit, f"X, {strata}", **keywords)


def _group_k_fold(technique: techniques.GroupKFold, request: FoldsRequest) -> Iterator[str]:
    lines, strata = request.strata(str(technique.k)) if technique.stratify else ([], "y")
    yield from lines
    kind = sk.StratifiedGroupKFold if technique.stratify else sk.GroupKFold
    arguments = request.with_groups(strata)
    may_depart = technique.stratify and (request.departed or request.inner)
    dealt = technique.stratify and group_codes(request.problem).max() >= MOST_GROUPS_TO_BALANCE
    if technique.repeats == 1 and not may_depart and not dealt:
        yield request.split(kind, arguments, n_splits=technique.k, **request.shuffling(technique.shuffle))
        return
    keywords = {"shuffle": True, "random_state": Code("random")} if technique.shuffle else {}

    def cut(kind: type) -> str:
        plain = f"list({request.source.call(kind, n_splits=technique.k, **keywords).text}.split({arguments}))"
        if not dealt or kind is sk.GroupKFold:
            return plain
        groups = request.column("groups")
        tests = f"dealt_groups({strata}, {groups}, {technique.k}, {'random' if technique.shuffle else None})"
        pairs = f"[(np.delete(np.arange(len(X)), test), test) for test in {tests}]"
        return f"({pairs} if {groups}.nunique() > {MOST_GROUPS_TO_BALANCE} else {plain})" if request.inner else pairs

    if dealt:
        yield from inspect.getsource(dealt_groups).splitlines()
    if technique.shuffle:
        yield f"random = np.random.RandomState({request.seed})"
    if not may_depart:
        again = f"[fold for _ in range({technique.repeats}) for fold in {cut(kind)}]"
        yield f"folds = {again if technique.repeats > 1 else cut(kind)}"
    else:
        yield from _with_fallback(cut(kind), cut(sk.GroupKFold), technique.repeats)


def _with_fallback(stratified: str, plain: str, repeats: int) -> Iterator[str]:
    """Yield the lines that take the `stratified` folds, or the `plain` ones where those will not do."""
    if repeats == 1:
        yield f"folds = {stratified}"
        yield "if not all(len(test) for _, test in folds):  # stratifying left a fold empty"
        yield f"    folds = {plain}"
        return
    yield "folds, seen = [], []"
    yield f"for _ in range({repeats}):"
    yield f"    cut = {stratified}"
    yield "    tests = {tuple(test) for _, test in cut}"
    yield "    if () in tests or tests in seen:  # stratifying left a fold empty, or found the same folds again"
    yield f"        cut = {plain}"
    yield "    folds += cut"
    yield "    seen.append(tests)"


def _spatial(technique: techniques.Spatial, request: FoldsRequest) -> Iterator[str]:
    if request.problem.groups is None or request.problem.grouped_by_area:  # or `groups` stands for something else
        yield request.split(sk.GroupKFold, request.with_groups(), n_splits=technique.k)


def _predefined(technique: techniques.Predefined, request: FoldsRequest) -> Iterator[str]:
    folds = request.problem.folds
    assert folds is not None
    cells = request.problem.table.frame.loc[folds.index, folds.name]
    if cells.dtype.kind == "M":  # Dates have no plain spelling, so the folds come as a file.
        return
    part_of = dict(zip(cells.dropna().tolist(), folds.dropna(), strict=True))
    tested = tested_parts(folds[folds != TEST] if request.inner else folds)
    yield request.source.assign("tested", [[cell for cell in part_of if part_of[cell] == part] for part in tested])
    yield f"marks = data.loc[X.index, {literal(str(folds.name))}]"
    yield "tests = [marks.isin(each) for each in tested]"
    yield "folds = [(np.flatnonzero(marks.notna() & ~test), np.flatnonzero(test)) for test in tests if test.any()]"


def _leave_p_out(technique: techniques.LeavePOut, request: FoldsRequest) -> Iterator[str]:
    fits = technique.fits(request.problem)
    if fits == math.comb(len(request.problem.y), technique.p):
        yield request.split(sk.LeavePOut, p=technique.p)
        return
    if request.inner:
        return
    yield f"random, tests = np.random.default_rng({request.seed}), set()"
    yield f"while len(tests) < {fits}:"
    yield f"    tests.add(tuple(sorted(random.choice(len(X), {technique.p}, replace=False))))"
    yield "folds = ((np.delete(np.arange(len(X)), test), list(test)) for test in sorted(tests))"


def _bootstrap(technique: techniques.Bootstrap, request: FoldsRequest) -> Iterator[str]:
    yield f"random, folds = np.random.RandomState({request.seed}), []"
    yield f"while len(folds) < {technique.resamples}:"
    yield "    drawn = random.randint(len(X), size=len(X))"
    yield "    if len(missed := np.setdiff1d(np.arange(len(X)), drawn)):"
    yield "        folds.append((drawn, missed))"


def _time_ordered(technique: techniques.TimeOrdered, request: FoldsRequest) -> Iterator[str]:
    yield "# The distinct times are split, not the rows, so that no time falls on both sides."
    times = "np.arange(len(X))" if request.problem.time is None else request.column("times")
    yield f"steps, distinct = pd.factorize({times}, sort=True)"
    if request.inner:
        yield from _inner_origins(technique, request.problem)
    else:
        origins = technique.origins(request.problem, time_steps(request.problem))
        yield f"horizon = {origins.step}"
        yield f"origins = len(distinct) - horizon * np.arange({len(origins)}, 0, -1)  # where each test period starts"
    oldest = "origin - origins[0]" if technique.sliding else "0"
    newest = f"origin - {technique.gap}" if technique.gap else "origin"
    yield f"periods = [(range({oldest}, {newest}), range(origin, origin + horizon)) for origin in origins]"
    yield 'order = np.argsort(steps, kind="stable")'
    yield "folds = [[order[np.isin(steps[order], side)] for side in period] for period in periods]"


def _inner_origins(technique: techniques.TimeOrdered, problem: Problem) -> Iterator[str]:
    """Yield the lines that work out `horizon` and `origins`, which differ from one training set to the next."""
    k, classified = technique.k, problem.task == "classification"
    automatic = not technique.horizon and problem.time is not None
    earliest = f"every_class + {technique.gap}" if technique.gap else "every_class"
    if classified or automatic:
        yield from inspect.getsource(history_needed).splitlines()
        yield f"every_class, half = history_needed(steps, {'y' if classified else None})"
    if automatic:
        yield from inspect.getsource(round_horizon).splitlines()
        yield f"horizon = round_horizon(len(distinct) - max({earliest}, half), {k}, {problem.cadence.round_horizons})"
    else:
        yield f"horizon = {technique.horizon or f'len(distinct) // {k + 1}'}"
    yield f"origins = len(distinct) - horizon * np.arange({k}, 0, -1)"
    if classified:
        yield f"origins = origins[origins >= {earliest}]"


def _given(technique: techniques.Given, request: FoldsRequest) -> Iterator[str]:
    splitter = technique.source
    if not type(splitter).__module__.startswith("sklearn."):
        return
    if getattr(splitter, "shuffle", True) and not isinstance(getattr(splitter, "random_state", 0), int):
        return  # Unseeded, it would cut other folds next time.
    grouped = splitter.get_metadata_routing().consumes("split", ["groups"])
    yield request.source.assign("splitter", splitter)
    yield f"folds = splitter.split({request.with_groups() if grouped else 'X, y'})"


_WRITERS: dict[type, Callable[[Any, FoldsRequest], Iterable[str]]] = {
    techniques.KFold: _k_fold,
    techniques.StratifiedKFold: _k_fold,
    techniques.HoldOut: _draws,
    techniques.MonteCarlo: _draws,
    techniques.GroupKFold: _group_k_fold,
    techniques.LeaveOneGroupOut: lambda _, request: [request.split(sk.LeaveOneGroupOut, request.with_groups())],
    techniques.Spatial: _spatial,
    techniques.Predefined: _predefined,
    techniques.LeaveOneOut: lambda _, request: [request.split(sk.LeaveOneOut)],
    techniques.LeavePOut: _leave_p_out,
    techniques.Bootstrap: _bootstrap,
    techniques.TimeOrdered: _time_ordered,
    techniques.Given: _given,
}


def spelled_out(technique: Technique, request: FoldsRequest) -> list[str]:
    """Return the lines that make the technique's folds, or an empty list if there is no code for it."""
    writer = _WRITERS.get(type(technique))
    return list(writer(technique, request)) if writer else []


def splitting(technique: Technique, splits: Splits, request: FoldsRequest) -> list[str]:
    """Return the lines that make `folds`, from code or else from a file."""
    if lines := spelled_out(technique, replace(request, departed=bool(splits.notes))):
        return lines
    name = f"{file_stem(request.problem.table)}_folds.csv"
    request.source.files[name] = lambda: memberships(splits)
    train = "np.delete(np.arange(len(X)), fold.row)" if splits.trains is None else 'fold.row[fold.role == "train"]'
    return [
        f'listed = pd.read_csv({literal(name)}).groupby("fold")',
        f'folds = (({train}, fold.row[fold.role == "test"]) for _, fold in listed)',
    ]
