"""Text columns: which cells are missing, and which spellings are one label."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables.options import ReadingOptions
from cvcore.tables.remarks import Remark
from cvcore.tables.types.cells import MISSING, Distinct, among, folded, matching
from cvcore.tables.types.rules import Rule
from cvcore.words import listed, quoted

MOST_LABELS = 10_000
"""A column with more holds identifiers or free text."""
_SHORT_WORDS = frozenset(("y", "n", "m", "f", "t", "no", "ok", "on", "up", "ja", "si", "sí"))
_REGIONS = frozenset(("EU", "EMEA", "APAC", "LATAM"))


def read_labels(
    distinct: Distinct, options: ReadingOptions, na_means_missing: bool, remarks: list[Remark], declared: bool = False
) -> tuple[pd.api.extensions.ExtensionArray | np.ndarray, Rule]:
    """Return text, or booleans if every cell is true or false, and the rule. `declared` labels change only if asked."""
    cells = distinct.cells
    missing = among(cells, (frozenset({""}) if declared else MISSING) | {str(cell) for cell in options.missing or ()})
    if declared:
        missing |= matching(cells, "NA") & (options.na_is_label is False)
    elif _keeps_na(cells, missing, options.na_is_label, na_means_missing, remarks):
        missing &= ~matching(cells, "NA")
    labels = written = pc.if_else(missing, None, cells)
    if len(labels) < 20 and {(label or "true").lower() for label in labels.to_pylist()} <= {"true", "false"}:
        if not missing.any() and options.types is None:
            return matching(cells, "(?i)true")[distinct.positions], Rule("boolean")
        labels = pc.utf8_capitalize(labels)
    elif len(labels) <= MOST_LABELS and (options.merge_labels or not declared):
        labels = _merged(labels, distinct, options.merge_labels, remarks)
    column = distinct.column if labels.equals(distinct.written) else labels.take(distinct.positions)
    changed = labels is not written and zip(written.to_pylist(), labels.to_pylist(), strict=True)
    also_missing = ["NA"] if declared and options.na_is_label is False else []
    rule = Rule(
        "label",
        missing=(*(options.missing or ()), *also_missing),
        merged={cell: label for cell, label in changed or () if cell != label},
        declared=declared,
        strict=options.merge_labels is False,
    )
    return pd.array(column.cast(pa.large_string()), dtype="str"), rule


def _keeps_na(
    cells: pa.Array, missing: np.ndarray, told: bool | None, na_means_missing: bool, remarks: list[Remark]
) -> bool:
    """Return whether NA is a label here, as for Namibia or North America, and add a question if it may be."""
    if not missing.any() or pc.index(cells, "NA").as_py() < 0:
        return False
    others = cells.filter(~missing)
    is_code = (len(others) > 1 and matching(others, "[A-Z]{2}").all()) or among(others, _REGIONS).any()
    kept = bool(is_code and not na_means_missing) if told is None else told
    if is_code or told is not None:
        text = f"“NA” can be a code or a missing value. It was read as {'a label' if kept else 'missing'}."
        remarks.append(Remark(text, option="na_is_label", choices=(("A label", True), ("Missing", False)), chosen=kept))
    return kept


def _merged(labels: pa.Array, distinct: Distinct, told: bool | None, remarks: list[Remark]) -> pa.Array:
    """Return the labels with each spelling replaced by the commonest, and add a question if any differ."""
    cells = labels.to_pylist()
    named = {cell for cell in cells if cell is not None}
    if len(set(map(folded, named))) == len(named):
        return labels
    spellings: dict[str, Counter[str]] = {}
    for cell, count in zip(cells, distinct.counts.tolist(), strict=True):
        if cell is not None:
            spellings.setdefault(folded(cell), Counter())[cell] += count
    groups = [group for group in spellings.values() if len(group) > 1]
    mostly_unique = len(spellings) > max(50, len(distinct.column) / 2)
    if mostly_unique and told is None:
        return labels
    merge = not any(map(_differ_on_purpose, groups)) if told is None else told
    examples = listed(map(_spellings_in_words, groups), 3)
    text = (
        f"merged spellings of the same label: {examples}."
        if merge
        else f"kept apart labels that differ only in how they are written: {examples}."
    )
    remarks.append(Remark(text, option="merge_labels", choices=(("Merge", True), ("Keep apart", False)), chosen=merge))
    usual = {cell: group.most_common(1)[0][0] for group in groups for cell in group} if merge else {}
    return pa.array([usual.get(cell, cell) for cell in cells], pa.string())


def _spellings_in_words(group: Counter[str]) -> str:
    """Return the commonest spellings. A page shows any run of spaces as one, so that difference is named."""
    shown = [cell for cell, _ in group.most_common(4)]
    if len(alike := {" ".join(cell.split()) for cell in shown}) == 1:
        return f"{quoted(alike.pop())} with different spacing"
    return " / ".join(map(quoted, shown))


def _differ_on_purpose(group: Counter[str]) -> bool:
    """Return whether the spellings are short codes whose case may matter (Aa and aa), both too common for typos."""
    (first, most), (second, next_most) = group.most_common(2)
    if next_most < 0.1 * most or first.casefold() in _SHORT_WORDS or first.casefold() != second.casefold():
        return False
    unusual = any(cell not in (cell.lower(), cell.upper(), cell.title(), cell.capitalize()) for cell in (first, second))
    letters = sum(map(str.isalpha, first))
    return letters <= 2 or (unusual and letters <= 4)
