"""Tables and problems: how a file was read, and what each column does."""

from collections.abc import Iterator

import pandas as pd

from cvcore.notebook.markup import MOST_ROWS, caption, display, headline, paragraph, table
from cvcore.problem import Problem
from cvcore.tables import Table, column_overview
from cvcore.words import counted, listed, number, quoted, shortened


@display(Table)
def _table(read: Table) -> Iterator[str]:
    n_rows, n_columns = read.frame.shape
    yield headline(f"{quoted(read.name)} has {counted(n_rows, 'row')} and {counted(n_columns, 'column')}.")
    yield from map(paragraph, read.notes)
    overview = column_overview(read.frame.iloc[:, :MOST_ROWS], read.texts)
    columns = {
        "Column": overview.index.map(shortened),
        "Type": overview["type"],
        "Missing": overview["missing"].map(lambda share: f"{share:.1%}" if share else ""),
        "Values": overview["values"],
    }
    yield table(pd.DataFrame(columns), n_columns, "column")


@display(Problem)
def _problem(problem: Problem) -> Iterator[str]:
    size = f"{counted(len(problem.features), 'column')} and {counted(len(problem.y), 'row')}"
    yield headline(f"Predicting {quoted(problem.target)} from {size}.")
    yield paragraph(_target_in_words(problem))
    yield caption(*problem.notes)
    names: dict[tuple[str, str], list[str]] = {}
    for name, role in problem.roles.items():
        names.setdefault((role.kind, role.reason), []).append(shortened(name))
    lines = [(kind.capitalize(), listed(each, 12), reason) for (kind, reason), each in sorted(names.items())]
    roles = pd.DataFrame(lines, columns=["Role", "Columns", "Why"])
    yield table(roles if roles.Why.any() else roles.drop(columns="Why"))


def _target_in_words(problem: Problem) -> str:
    y = problem.y
    if problem.task == "regression":
        return f"It is a number from {number(y.min())} to {number(y.max())}, with a median of {number(y.median())}."
    shares = listed(f"{quoted(label)} ({share:.1%})" for label, share in y.value_counts(normalize=True).items())
    positive = "" if problem.positive is None else f" The positive class is {quoted(problem.positive)}."
    return f"Its classes are {shares}.{positive}"
