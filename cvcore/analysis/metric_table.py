"""Every metric of one model, written out for people."""

import pandas as pd

from cvcore.cache import cached
from cvcore.scoring import Result


@cached
def metric_table(result: Result, model: str | None = None) -> pd.DataFrame:
    rows = []
    for key in result.metrics:
        score = result.score(model, key)
        write, undefined = score.metric.format, pd.isna(score.estimate)
        method = score.method.capitalize()
        if score.metric.per_class and len(result.problem.classes) > 2:
            method += ", average of the classes"
        fold_mean = "" if score.note else write(result.over_folds(result.name(model), key)[0])
        remarks = f"{method}.", score.note, score.unbounded
        rows.append(
            {
                "Metric": score.metric.title,
                "Score": write(score.estimate),
                "95% interval": "" if undefined else score.metric.format_interval(*score.interval),
                "Baseline": write(result.score(result.baseline(key), key).estimate),
                "Average of folds": fold_mean,
                "Meaning": score.metric.about,
                "Worked out": score.note if undefined else " ".join(filter(None, remarks)),
            }
        )
    return pd.DataFrame(rows)
