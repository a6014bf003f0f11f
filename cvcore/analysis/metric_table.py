"""Every metric of one model, written out for people."""

import pandas as pd

from cvcore.cache import cached
from cvcore.scoring import Result
from cvcore.words import listed


@cached
def metric_table(result: Result, model: str | None = None) -> pd.DataFrame:
    rows = []
    for key in result.metrics:
        score = result.score(model, key)
        write = score.metric.format
        rows.append(
            {
                "Metric": score.metric.title,
                "Score": write(score.estimate),
                "95% interval": "" if pd.isna(score.estimate) else score.metric.format_interval(*score.interval),
                "Baseline": write(result.score(result.baseline(key), key).estimate),
                "Average of folds": "" if score.note else write(result.over_folds(result.name(model), key)[0]),
                "Meaning": " ".join(filter(None, [score.metric.about, score.note, score.unbounded])),
            }
        )
    return pd.DataFrame(rows)


def metric_methods(result: Result, model: str | None = None) -> str:
    """Return how the scores of `metric_table` are worked out, said once for them all."""
    scores = [score for key in result.metrics if not pd.isna((score := result.score(model, key)).estimate)]
    words = "Scores are pooled over all test rows"
    if averaged := [score.metric.in_sentence for score in scores if score.averaged]:
        words += f", except for {listed(averaged)}, which {'are' if len(averaged) > 1 else 'is'} averaged over folds"
    by_class = [score.metric.in_sentence for score in scores if score.metric.per_class]
    if by_class and len(result.problem.classes) > 2:
        words += f". For {listed(by_class, len(by_class))}, the classes are averaged"
    return f"{words}."
