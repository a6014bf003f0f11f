"""The part of a script that goes from the user's file to `X` and `y`, and to the groups and times."""

import inspect
import re
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.group_labels import NO_GROUP, combined
from cvcore.diagnostics.places import areas_of
from cvcore.export.safe_csv import GUARD, needs_guard
from cvcore.export.script.source import Brackets, Code, Node, Source, literal, written
from cvcore.problem import Problem
from cvcore.tables import Table
from cvcore.tables.cases import CaseTable
from cvcore.tables.pandas_call import pandas_call
from cvcore.tables.recipe.features import KINDS, Feature, tick_box
from cvcore.techniques.grouped import group_codes


def file_stem(table: Table) -> str:
    """The table's name, cut down to what any system allows in a file name."""
    return re.sub(r"[\W_]+", "_", PureWindowsPath(table.name).stem).strip("_").lower()[:60] or "table"


def reading(source: Source, table: Table) -> Iterator[str]:
    """The first line sets `path`."""
    if isinstance(table, CaseTable):
        yield from reading(source, table.frequencies)
        counts = f"data[{literal(table.counts)}].fillna(0).astype(int)"
        if table.share < 1:
            counts = f"np.random.default_rng(0).binomial({counts}, {table.share!r})"
        yield f"counts = {counts}"
        yield "data = data.loc[data.index.repeat(counts)].reset_index(drop=True)  # a row for each case"
        return
    call = pandas_call(table)
    path = PureWindowsPath(table.name).name if call else f"{file_stem(table)}_cleaned.csv"
    yield f"path = sys.argv[1] if len(sys.argv) > 1 else {literal(path)}"
    if call:
        reader, keywords = call
        if "nrows" in keywords:
            yield "# nrows stops at this file's last row of data: change it for a longer file."
        yield source.assign("data", source.call(f"pd.{reader}", Code("path"), **keywords))
        return
    source.files[path] = lambda: table.frame
    yield from _reading_cleaned(source, table.frame)


def _reading_cleaned(source: Source, frame: pd.DataFrame) -> Iterator[str]:
    kinds = {name: dtype.kind for name, dtype in frame.dtypes.items()}
    text, dates = ([name for name in kinds if kinds[name] == kind] for kind in "OM")
    keywords: dict[str, object] = {}
    if needs_guard(pd.Series(frame.columns)).any():
        keywords |= {"header": 0, "names": list(frame)}
    if text:
        yield source.assign("text", text)
        keywords["dtype"] = Code('dict.fromkeys(text, "str")')
    exact = {"na_values": [""], "keep_default_na": False}
    yield source.assign("data", source.call("pd.read_csv", Code("path"), **keywords, **exact))
    first, last = map(literal, frame.columns[[0, -1]])
    yield f"data = data.loc[:, {first}:{last}].reset_index(drop=True)  # without a saved index"
    yield f'if data.select_dtypes("number").shape[1] != {frame.select_dtypes("number").shape[1]}:'
    yield '    sys.exit(f"{path} is not the cleaned table: its columns of numbers differ.\\n\\n{__doc__}")'
    yield from ["# Times are local: any offset from UTC is dropped."] * bool(dates)
    for name in map(literal, dates):
        yield f'local = data[{name}].astype("str").str.replace(r"[-+]\\d\\d:\\d\\d$", "", regex=True)'
        yield f'data[{name}] = pd.to_datetime(local, format="ISO8601")'
    if any(needs_guard(frame[name].drop_duplicates()).any() for name in text):
        yield "# Text that a spreadsheet would take for a formula was saved with an apostrophe in front."
        yield f"data[text] = data[text].apply(lambda column: column.str.removeprefix({literal(GUARD)}))"


def defining(source: Source, problem: Problem) -> Iterator[str]:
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


def _features(source: Source, problem: Problem) -> Iterator[str]:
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
    yield from ["\n"] * bool(kinds)


def _in_file_order(problem: Problem) -> bool:
    return bool((np.diff(problem.table.frame.index.get_indexer(problem.X.index)) > 0).all())


def _selection(source: Source, frame: pd.DataFrame, names: list[str]) -> Node:
    """These columns of `data`, by naming them or the others, whichever is shorter."""
    wanted = set(names)
    others = [name for name in frame if name not in wanted]
    if len(others) < len(names) and names == [name for name in frame if name in wanted]:
        return source.call("data.drop", columns=others)
    return Brackets("data[", (("", source.node(names)),), "]")


def grouping(source: Source, problem: Problem) -> str:
    """The first way of making `groups` that gives the same groups in the same order, else a file of them."""
    wanted = group_codes(problem)
    for code, groups in _ways_to_group(source, problem):
        if np.array_equal(pd.factorize(groups, sort=True)[0], wanted):
            return code
    return f'groups = pd.read_csv({_rows_file(source, problem)})["group"].set_axis(X.index)'


def _ways_to_group(source: Source, problem: Problem) -> Iterator[tuple[str, pd.Series]]:
    data = problem.table.frame.loc[problem.X.index]
    evidence, names = problem.evidence, [name for name, role in problem.roles.items() if role.kind == "group"]
    if place := evidence.place:
        columns, imported = list(place.columns), "from sklearn.cluster import DBSCAN\n" * bool(place.reach)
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
        alike = written("alike = ", _selection(source, data, matching))
        code = "groups = alike.groupby(list(alike), sort=False, dropna=False).ngroup()"
        yield f"{alike}\n{code}  # a row and its copies", data.groupby(matching, sort=False, dropna=False).ngroup()


def _listed(names: Sequence[str]) -> str:
    return f"data[[{', '.join(map(literal, names))}]]"


def timing(source: Source, problem: Problem) -> str:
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


def _rows_file(source: Source, problem: Problem) -> str:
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
