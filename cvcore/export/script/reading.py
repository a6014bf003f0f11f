"""The part of a script that reads the user's file, or the cleaned table, into `data`."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

import pandas as pd

from cvcore.export.safe_csv import GUARD, needs_guard
from cvcore.export.script.source import Code, ScriptWriter, literal
from cvcore.tables import Table
from cvcore.tables.cases import CaseTable
from cvcore.tables.pandas_call import pandas_call


def file_stem(table: Table) -> str:
    """Return the table's name, cut down to what any system allows in a file name."""
    return re.sub(r"[\W_]+", "_", PureWindowsPath(table.name).stem).strip("_").lower()[:60] or "table"


def reading(source: ScriptWriter, table: Table) -> Iterator[str]:
    """Yield the lines that read the file into `data`. The first sets `path`."""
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


def _reading_cleaned(source: ScriptWriter, frame: pd.DataFrame) -> Iterator[str]:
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
    if dates:
        yield "# Times are local: any offset from UTC is dropped."
    for name in map(literal, dates):
        yield f'local = data[{name}].astype("str").str.replace(r"[-+]\\d\\d:\\d\\d$", "", regex=True)'
        yield f'data[{name}] = pd.to_datetime(local, format="ISO8601")'
    if any(needs_guard(frame[name].drop_duplicates()).any() for name in text):
        yield "# Text that a spreadsheet would take for a formula was saved with an apostrophe in front."
        yield f"data[text] = data[text].apply(lambda column: column.str.removeprefix({literal(GUARD)}))"
