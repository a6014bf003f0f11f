"""The rows that `subgroups` returns, in words."""

from typing import Any

import pandas as pd

from cvcore.analysis.bands import MISSING, joined_bands
from cvcore.analysis.decision import Decision
from cvcore.analysis.subgroups import can_search, overall_score, subgroups, tested_values
from cvcore.scoring import METRICS, Result
from cvcore.words import counted, listed, quoted


def weakest_in_words(
    result: Result, model: str | None = None, decision: Decision | None = None, metric: str | None = None
) -> list[str]:
    """Return a sentence for each subgroup that is weaker than chance explains, the weakest first.

    If there is none, the one sentence says so.
    """
    found = subgroups(result, metric=metric, model=model, decision=decision)
    if len(found):
        return [_sentence(result, row, model, decision) for row in found.itertuples()]
    if not can_search(result, model):
        return ["It is not clearly better than the baseline, so no subgroup is singled out as weak."]
    return ["No subgroup does worse than chance would explain."]


def subgroup_counts(result: Result, found: pd.DataFrame) -> list[str]:
    """Return what each row's score rests on: '1,695 rows', or for recall 'caught 0 of 48'."""
    return [
        f"caught {_caught(row):,} of {row.scored_rows:,}" if _is_recall(result, row) else counted(row.rows, "row")
        for row in found.fillna({"estimate": 0}).itertuples()
    ]


def _is_recall(result: Result, row: Any) -> bool:
    return row.metric == "recall" and result.problem.positive is not None


def _caught(row: Any) -> int:
    return round(row.estimate * row.scored_rows)


def _sentence(result: Result, row: Any, model: str | None, decision: Decision | None) -> str:
    metric, overall = METRICS[row.metric], overall_score(result, row.metric, model, decision)
    if not _is_recall(result, row):
        return (
            f"{_where(result, row.column, [row.value])}, its {metric.in_sentence} is {metric.format(row.estimate)} "
            f"on {counted(row.rows, 'row')}, against {metric.format(overall)} overall."
        )
    # Values that are missed as often are told with it: one- and two-year contracts are one story.
    values = subgroups(result, row.column, row.metric, model=model, decision=decision)
    alike = values[(values.value == row.value) | ((values.estimate <= row.high) & (values.high < overall))]
    caught, total = sum(map(_caught, alike.itertuples())), alike.scored_rows.sum()
    return (
        f"{_where(result, row.column, alike.value.tolist())}, it catches {caught:,} of the {total:,} that are "
        f"{quoted(result.problem.positive)} ({caught / total:.0%}), against {overall:.0%} overall."
    )


def _where(result: Result, column: str, values: list[str]) -> str:
    are_labels = result.problem.table.frame[column].dtype.kind not in "iufMm"
    values = joined_bands(*tested_values(result, column), values)
    written = ["missing" if value == MISSING else quoted(value) if are_labels else value for value in values]
    return f"Where {quoted(column)} is {listed(written, 3, 'or')}"
