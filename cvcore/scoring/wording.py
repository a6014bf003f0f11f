"""A comparison of models, in words."""

from collections import defaultdict

import numpy as np

from cvcore.models.learner import Tunable
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.comparison import SIGNIFICANT, beats_baseline, compare, ranked
from cvcore.scoring.result import Result
from cvcore.words import listed, lower_first, upper_first


def conclusion(result: Result, metric: MetricChoice = None) -> str:
    """Return which models beat which, such as "Ridge and lasso can't be told apart; both beat the decision tree."

    Parameters
    ----------
    result : Result
    metric : str or function, optional
        By default, `lead_metric(result)`.
    """
    names = {model: _in_a_sentence(result, model) for model in ranked(result, metric) if model in result.contenders}
    if not names:
        return "There is only the baseline. Add a model to compare it with."
    scored = [model for model in names if np.isfinite(result.score(model, metric).estimate)]
    table = compare(result, metric)
    sentences = []
    if scored and table.p_value.isna().all() and table.difference.notna().any():
        sentences.append(table.note[table.difference.notna()].iloc[0].removesuffix("."))
    elif scored:
        clear = table[table.p_value < SIGNIFICANT]
        apart = set(map(frozenset, zip(clear.a, clear.b, strict=True)))
        beaten_by = {
            names[model]: [names[better] for better in scored[:place] if frozenset((better, model)) in apart]
            for place, model in enumerate(scored)
        }
        weak = [names[model] for model in scored if not beats_baseline(result, model, metric)]
        sentences += among_models(beaten_by) + _against_baseline(list(beaten_by), weak)
    for model in names:
        if model not in scored:
            sentences.append(f"{names[model]} has no score: {result.score(model, metric).why_undefined}")
    as_given = tuple(name for model, name in names.items() if name == result.title(model))
    return " ".join(f"{each if each.startswith(as_given) else upper_first(each)}." for each in sentences)


def among_models(beaten_by: dict[str, list[str]]) -> list[str]:
    """Return sentences that name every beaten model. `beaten_by` lists, best first, each model's clear betters."""
    leaders = [model for model, better in beaten_by.items() if not better]
    beaten: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for model, better in beaten_by.items():
        if better:
            beaten[tuple([each for each in better if each in leaders] or better)].append(model)
    sentences = []
    if len(leaders) > 1:
        sentences.append(f"{_all(leaders)} can't be told apart")
        if losers := beaten.pop(tuple(leaders), []):
            sentences[0] += f"; {'both' if len(leaders) == 2 else 'all'} beat {_all(losers)}"
    for winners, losers in beaten.items():
        sentences.append(f"{_all(list(winners))} {'beats' if len(winners) == 1 else 'beat'} {_all(losers)}")
    return sentences


def _against_baseline(models: list[str], weak: list[str]) -> list[str]:
    if not weak:
        return [f"{models[0]} beats the baseline"] if len(models) == 1 else []
    if len(weak) == len(models) > 1:
        return [f"{'neither' if len(weak) == 2 else 'none'} is clearly better than the baseline"]
    return [f"{_all(weak)} {'is' if len(weak) == 1 else 'are'} not clearly better than the baseline"]


def _all(names: list[str]) -> str:
    return listed(names, len(names))


def _in_a_sentence(result: Result, model: str) -> str:
    name, learner = lower_first(result.title(model)), result.run(model).learner
    return f"the {name}" if isinstance(learner, Tunable) and learner.family.takes_article else name
