"""Several models on the same folds, put together for a reader."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cvcore.analysis.folds import band_scores
from cvcore.analysis.wording import gap_in_words, p_in_words
from cvcore.display import Concluded
from cvcore.errors import public
from cvcore.scoring import Metric, Result, compare, conclusion, corrected_best, default_margin, ranking
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.comparison import SIGNIFICANT, ranked
from cvcore.scoring.result import check_result


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison(Concluded):
    result: Result
    metric: Metric
    ranking: pd.DataFrame
    pairs: pd.DataFrame
    """As `compare` gives them, with the higher-ranked model of each pair as `a`."""
    conclusion: str
    correction: str
    """The winner's score corrected for selection bias, in words; empty if it had no rival."""

    def paired_scores(self) -> pd.DataFrame:
        """A column per model, best first, and a row per fold or, where there are many, per run of folds."""
        scores = {model: band_scores(self.result, model, self.metric.choice) for model in self.ranking.model}
        return pd.DataFrame(scores)

    def pairs_in_words(self) -> pd.DataFrame:
        metric, title = self.metric, self.result.title
        same = f"About the same (within {gap_in_words(default_margin(self.result, metric), metric)})"
        rows = []
        with_baseline = ~self.pairs[["a", "b"]].isin(self.result.contenders).all(axis=1)
        for pair in pd.concat([self.pairs[~with_baseline], self.pairs[with_baseline]]).itertuples():
            low, high = (gap_in_words(end, metric, "") for end in sorted(metric.sign * np.array([pair.low, pair.high])))
            lead = gap_in_words(metric.sign * pair.difference, metric)
            row = {"Model": title(pair.a), "Against": title(pair.b), "Ahead by": f"{lead} ({low} to {high})"}
            chances = {"Chance better": pair.a_better, same: pair.same, "Chance worse": pair.b_better}
            told = {"Told apart?": f"{'Yes' if pair.p_value < SIGNIFICANT else 'No'} ({p_in_words(pair.p_value)})"}
            if np.isnan(pair.p_value):
                row, told = row | {"Ahead by": lead}, {"Told apart?": pair.note}
            rows.append(row | {name: _chance(value) for name, value in chances.items()} | told)
        return pd.DataFrame(rows)


@public
def compare_models(result: Result, metric: MetricChoice = None) -> ModelComparison:
    """Rank a result's models, and say which of them can be told apart. Nothing is refitted.

    Parameters
    ----------
    result : Result
    metric : str or function, optional
        By default, `lead_metric(result)`.

    Returns
    -------
    ModelComparison
        With the `ranking`, the `pairs` as `compare` gives them, and a `conclusion`.
    """
    check_result(result)
    found = result.score(metric=metric).metric
    table, best = ranking(result, found), corrected_best(result, found)
    in_order = replace(result, runs={model: result.runs[model] for model in ranked(result, metric)})
    correction = ""
    if (rivals := table[table.model.isin(result.contenders)].estimate.count()) > 1:
        own, corrected = map(found.format, (best.estimate, best.corrected))
        place = "comes first" if table.model.iloc[0] == best.model else "comes next after the baseline,"
        first, bias = f"{result.title(best.model)} {place} with {own}", f"the luck of being the best of {rivals}"
        if own == corrected:
            correction = f"{first}. Allowing for {bias} makes no difference."
        else:
            interval = found.format_interval(best.low, best.high)
            correction = f"{first}. Allowing for {bias}, expect {corrected} ({interval})."
    return ModelComparison(result, found, table, compare(in_order, found), conclusion(result, metric), correction)


def _chance(value: float) -> str:
    if 0.005 <= value <= 0.995:
        return f"{value:.0%}"
    if np.isnan(value):
        return ""
    return "under 1%" if value < 0.005 else "over 99%"
