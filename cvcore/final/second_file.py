"""All that a final model makes of a second file: its predictions and, if the file has the target, its score."""

from dataclasses import dataclass

import pandas as pd

from cvcore.errors import InputError
from cvcore.final.external import ExternalTest
from cvcore.final.model import FinalModel, RowSource
from cvcore.scoring.choice import MetricChoice
from cvcore.words import counted, listed, number, quoted


@dataclass(frozen=True, eq=False)
class SecondFile:
    predictions: pd.DataFrame
    """As `FinalModel.predict` returns them."""
    summary: str
    """The predictions in one sentence."""
    notes: tuple[str, ...]
    """What could not be read, and the rows that were left out."""
    test: ExternalTest | None = None
    """None if the file has no outcomes to score."""
    outcomes: str = ""
    """With a test: what the cut-off caught, or how often the intervals held, in one sentence."""

    @classmethod
    def of(cls, final: FinalModel, source: RowSource, name: str, metric: MetricChoice = None) -> "SecondFile":
        """Read `source`, which the sentences call `name`, and predict it. Score it too if it has the target."""
        rows = final.read(source)
        predictions = final.predict(rows)
        summary = f"In {quoted(name)}, {_summary(final, predictions.predicted)}."
        if not rows.has_target:
            return cls(predictions, summary, rows.notes)
        try:
            test = final.external_test(rows, metric)
        except InputError as error:  # the predictions are still of use
            return cls(predictions, summary, (*rows.notes, str(error)))
        return cls(predictions, summary, test.notes, test, _outcomes(final, test))


def _summary(final: FinalModel, predicted: pd.Series) -> str:
    rows, positive = counted(len(predicted), "row"), final.problem.positive
    if final.problem.task == "regression":
        low, high, mean = map(number, (predicted.min(), predicted.max(), predicted.mean()))
        spread = f" on average, from {low} to {high}" if low != high else ""
        return f"it predicts {quoted(final.problem.target)} for {rows}: {mean}{spread}"
    if positive is not None:
        flagged = predicted == positive
        return f"it flags {flagged.sum():,} of {rows} ({flagged.mean():.0%}) as {quoted(positive)}"
    counts = (f"{count:,} as {quoted(label)}" for label, count in predicted.value_counts().items())
    return f"it classes {rows}: {listed(counts, 3)}"


def _outcomes(final: FinalModel, test: ExternalTest) -> str:
    if final.interval and test.covered is not None:
        return f"The {final.interval.coverage:.0%} prediction intervals held {test.covered:.0%} of the true values."
    if not (counts := test.outcomes):
        return ""
    return (
        f"At the cut-off it caught {counts['caught']:,} of the {counts['caught'] + counts['missed']:,} that are "
        f"{quoted(final.problem.positive)}, with {counted(counts['false_alarms'], 'false alarm')}."
    )
