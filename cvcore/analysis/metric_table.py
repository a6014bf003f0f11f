"""Every metric of one model, written out for people."""

import pandas as pd

from cvcore.cache import cached
from cvcore.scoring import Result
from cvcore.words import listed


@cached
def metric_table(result: Result, model: str | None = None) -> pd.DataFrame:
    """Return a row of text for each metric: its score, its interval, the baseline's score and what it means."""
    rows = []
    for key in result.metrics:
        score = result.score(model, key)
        write = score.metric.format
        interval = "" if pd.isna(score.estimate) else score.metric.format_interval(*score.interval)
        baseline = write(result.score(result.baseline(key), key).estimate)
        average = "" if score.note else write(result.over_folds(result.name(model), key)[0])
        meaning = " ".join(filter(None, [score.metric.about, score.note, score.unbounded]))
        rows.append((score.metric.title, write(score.estimate), interval, baseline, average, meaning))
    return pd.DataFrame(rows, columns=["Metric", "Score", "95% interval", "Baseline", "Average of folds", "Meaning"])


def metric_methods(result: Result, model: str | None = None) -> str:
    """Return how the scores of `metric_table` are worked out, said once for them all."""
    scores = [result.score(model, key) for key in result.metrics]
    scores = [score for score in scores if not pd.isna(score.estimate)]
    words = "Scores are pooled over all test rows"
    if averaged := [score.metric.in_sentence for score in scores if score.averaged]:
        words += f", except for {listed(averaged)}, which {'are' if len(averaged) > 1 else 'is'} averaged over folds"
    by_class = [score.metric.in_sentence for score in scores if score.metric.per_class]
    if by_class and len(result.problem.classes) > 2:
        words += f". For {listed(by_class, len(by_class))}, the classes are averaged"
    return f"{words}."
