"""The part of a script that goes from `data` to `X` and `y`, and to the groups and times."""

import inspect
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.group_labels import NO_GROUP, combined
from cvcore.diagnostics.places import areas_of
from cvcore.export.script.reading import file_stem
from cvcore.export.script.source import Brackets, Code, Node, ScriptWriter, formatted, literal
from cvcore.problem import Problem
from cvcore.tables.recipe.features import KINDS, Feature, tick_box
from cvcore.techniques.grouped import group_codes


def defining(source: ScriptWriter, problem: Problem) -> Iterator[str]:
    """Yield the lines that make `y` and `X` from `data`."""
    frame, target = problem.table.frame, literal(problem.target)
    outcomes = frame[problem.target]
    if problem.target in problem.tick_boxes:
        outcomes = tick_box(outcomes)
        yield f"data[{target}] = data[{target}].notna().astype(int)  # a tick box"
    if len(problem.y) != outcomes.count() or not _in_file_order(problem):
        rows = _rows_file(source, problem)
        yield f'data = data.iloc[pd.read_csv({rows})["row"]].reset_index(drop=True)  # the sample of rows that was used'
    elif len(problem.y) < len(frame):
        yield f"data = data.dropna(subset={target})"
    retyped = "" if problem.y.dtype == outcomes.dtype else f'.astype("{problem.y.dtype}")'
    yield f"y = data[{target}]" + (' == "True"' if retyped and problem.y.dtype == bool else retyped)
    yield from _features(source, problem)


def _features(source: ScriptWriter, problem: Problem) -> Iterator[str]:
    """Yield the lines that make `X`, with the very functions that the recipe calls."""
    features = problem.recipe.features
    made = [feature for feature in features if feature.kind]
    yield from kind_functions(made)
    in_place = [feature.name for feature in features if feature.name == feature.source]
    yield source.assign("X", _selection(source, problem.table.frame, in_place))
    for feature in made:
        call = source.call(feature.kind, Code(f"data[{literal(feature.source)}]"), **feature.settings)
        yield source.assign(f"X[{literal(feature.name)}]", call)
    if list(dict.fromkeys([*in_place, *(feature.name for feature in made)])) != list(problem.X):
        yield source.assign("X", Brackets("X[", (("", source.node(list(problem.X))),), "]"))


def kind_functions(features: Sequence[Feature]) -> Iterator[str]:
    """Yield the source of the functions that make these features, and of those that they call."""
    kinds = [feature.kind for feature in features if feature.kind]
    for kind in kinds:
        kinds += [name for name in KINDS[kind].__code__.co_names if name in KINDS and name not in kinds]
    yield from (f"\n\n{inspect.getsource(make)}".rstrip() for kind, make in KINDS.items() if kind in kinds)
    if kinds:
        yield "\n"


def _in_file_order(problem: Problem) -> bool:
    return bool((np.diff(problem.table.frame.index.get_indexer(problem.X.index)) > 0).all())


def _selection(source: ScriptWriter, frame: pd.DataFrame, names: list[str]) -> Node:
    """Return source for these columns of `data`, naming them or the others, whichever is shorter."""
    wanted = set(names)
    others = [name for name in frame if name not in wanted]
    if len(others) < len(names) and names == [name for name in frame if name in wanted]:
        return source.call("data.drop", columns=others)
    return Brackets("data[", (("", source.node(names)),), "]")


def grouping(source: ScriptWriter, problem: Problem) -> str:
    """Return source that makes `groups` from the table, or reads them from a file if no way gives the same ones."""
    wanted = group_codes(problem)
    for code, groups in _ways_to_group(source, problem):
        if np.array_equal(pd.factorize(groups, sort=True)[0], wanted):
            return code
    return f'groups = pd.read_csv({_rows_file(source, problem)})["group"].set_axis(X.index)'


def _ways_to_group(source: ScriptWriter, problem: Problem) -> Iterator[tuple[str, pd.Series]]:
    """Yield each candidate's source, with the groups that it would give."""
    data = problem.table.frame.loc[problem.X.index]
    evidence, names = problem.evidence, [name for name, role in problem.roles.items() if role.kind == "group"]
    if place := evidence.place:
        columns, imported = list(place.columns), "from sklearn.cluster import DBSCAN\n" if place.reach else ""
        areas = f"areas_of({_listed(columns)}.to_numpy(float), reach={place.reach})"
        code = f"{imported}\n\n{inspect.getsource(areas_of)}\n\ngroups = pd.Series({areas}, X.index)"
        yield code, pd.Series(areas_of(data[columns].to_numpy(float), place.reach))
    if len(names) > 1:
        code = f'groups = {_listed(names)}.astype("str").agg(" / ".join, axis=1)'
        if not data[names].isna().any(axis=None):
            yield code, combined([Column(name, data[name].astype("str")) for name in names]).series
    for name in names:
        code, labels, entity = f"groups = data[{literal(name)}]", data[name], evidence.entity
        if entity and entity.column == name and (prefix := entity.prefix):
            code += f".str.replace({literal(prefix[0])}, {literal(prefix[1])}, regex=True)"
            labels = labels.str.replace(*prefix, regex=True)
        yield code, labels
        alone = f"groups.isna().cumsum().map({literal(NO_GROUP)}.format)"
        filled = f'{code}\ngroups = groups.astype("str").fillna({alone})  # a row with none stands alone'
        yield filled, labels.astype("str").fillna(labels.isna().cumsum().map(NO_GROUP.format))
    if evidence.copies and (matching := list(evidence.copies.columns)):
        alike = formatted("alike = ", _selection(source, data, matching))
        code = "groups = alike.groupby(list(alike), sort=False, dropna=False).ngroup()"
        yield f"{alike}\n{code}  # a row and its copies", data.groupby(matching, sort=False, dropna=False).ngroup()


def _listed(names: Sequence[str]) -> str:
    return f"data[[{', '.join(map(literal, names))}]]"


def timing(source: ScriptWriter, problem: Problem) -> str:
    """Return source that makes `times`."""
    assert problem.time is not None
    code = f"times = data[{literal(str(problem.time.name))}]"
    if not _is_in_utc(problem):
        return code
    return f'{code} - pd.to_timedelta(pd.read_csv({_rows_file(source, problem)})["utc_offset"].to_numpy(), "s")'


def _is_in_utc(problem: Problem) -> bool:
    """Return whether the problem's times are not the table's, whose local times would be in another order."""
    time, table = problem.time, problem.table
    return (
        time is not None and time.name in table.utc_offsets and not time.equals(table.frame.loc[time.index, time.name])
    )


def _rows_file(source: ScriptWriter, problem: Problem) -> str:
    """Add a file of each row's position, group and UTC offset to the script's, and return its name as a literal."""

    def rows() -> pd.DataFrame:
        frame = problem.table.frame
        columns = {"row": frame.index.get_indexer(problem.X.index)}
        if problem.groups is not None or problem.areas is not None:
            columns["group"] = group_codes(problem)
        if problem.time is not None and _is_in_utc(problem):
            ahead = frame.loc[problem.X.index, problem.time.name] - problem.time
            columns["utc_offset"] = ahead.dt.total_seconds().to_numpy()
        return pd.DataFrame(columns)

    name = f"{file_stem(problem.table)}_rows.csv"
    source.files[name] = rows
    return literal(name)
