"""The part of a script that fits each model on each fold, and scores the answers as the dashboard does."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from cvcore.export.script.source import Code, ScriptWriter, literal
from cvcore.problem import Problem
from cvcore.scoring import BASELINE, METRICS, Metric, Result
from cvcore.scoring.choice import MetricChoice, chosen_metric
from cvcore.scoring.functions import FunctionFormula

_CHANCES = '''
def class_scores(fitted, rows):
    """A column for each class, even one that the training rows lacked."""
    scores = np.zeros((len(rows), len(classes)))
    scores[:, np.isin(classes, fitted.classes_)] = fitted.predict_proba(rows)
    return pd.DataFrame(scores)
'''

_CHANCES_OR_MARGINS = '''
def class_scores(fitted, rows):
    """A column for each class, even one that the training rows lacked: probabilities, else margins."""
    scores, known = np.zeros((len(rows), len(classes))), np.isin(classes, fitted.classes_)
    if hasattr(fitted, "predict_proba"):
        scores[:, known] = fitted.predict_proba(rows)
    elif hasattr(fitted, "decision_function"):
        margins = fitted.decision_function(rows)
        scores[:, known] = np.c_[-margins, margins] if margins.ndim == 1 else margins
        scores[:, ~known] = -1e30
    return pd.DataFrame(scores)
'''

_RANKED_POSITIVE = '''
def ranked(answers, metric):
    """How well the positive class is ranked above the other. It takes rows of both."""
    truth = answers.actual == positive
    return metric(truth, answers[list(classes).index(positive)]) if truth.nunique() == 2 else np.nan
'''

_RANKED_EACH = '''
def ranked(answers, metric):
    """How well each class is ranked above the rest, averaged over the classes that can be."""
    truths = enumerate(answers.actual == label for label in classes)
    each = [metric(truth, answers[i]) for i, truth in truths if truth.nunique() == 2]
    return np.mean(each) if each else np.nan
'''


def naming_classes(source: ScriptWriter, problem: Problem) -> Iterator[str]:
    if problem.task == "classification":
        yield "classes = np.unique(y)"
    if problem.positive is not None:
        yield source.assign("positive", problem.positive)


def helpers(result: Result) -> list[str]:
    """Return the source of the functions that scoring calls."""
    problem = result.problem
    if problem.task == "regression":
        return []
    chances = all(run.by_fold.probabilities is not None for run in result.runs.values())
    ranked = _RANKED_EACH if problem.positive is None else _RANKED_POSITIVE
    return [(_CHANCES if chances else _CHANCES_OR_MARGINS).strip(), ranked.strip()]


def predicting(result: Result) -> Iterator[str]:
    yield "# Every model learns from a fold's training rows alone, then answers for its test rows."
    yield "tested = {name: [] for name in models}"
    yield "for fold, (train, test) in enumerate(folds):"
    if any(run.predictions.search for run in result.runs.values()):
        yield '    print(f"Searching in fold {fold + 1}...", file=sys.stderr)  # This can take minutes.'
    yield "    for name, model in models.items():"
    yield "        fitted = clone(model).fit(X.iloc[train], y.iloc[train])"
    yield "        actual, predicted = y.iloc[test].to_numpy(), fitted.predict(X.iloc[test])"
    if result.problem.task == "regression":
        yield '        tested[name].append(pd.DataFrame({"actual": actual, "predicted": predicted}))'
        return
    yield "        answers = class_scores(fitted, X.iloc[test])"
    yield "        tested[name].append(answers.assign(fold=fold, actual=actual, predicted=predicted))"


def scoring(source: ScriptWriter, result: Result, asked: MetricChoice) -> Iterator[str]:
    source.imports["sklearn"].add("metrics")
    chosen = [METRICS[key] for key in result.metrics]
    searched = [search.metric for run in result.runs.values() if (search := run.predictions.search)]
    others = [*searched, chosen_metric(asked, result.problem)]
    chosen += {each.key: each for each in others if isinstance(each.formula, FunctionFormula)}.values()
    yield "# Scores are pooled over all test rows, unless they are grouped by fold and averaged."
    yield "scores = {}"
    yield "for name in models:"
    yield "    answers = pd.concat(tested[name], ignore_index=True)"
    yield "    actual, predicted = answers.actual, answers.predicted"
    if any(metric.needs == "probabilities" for metric in chosen):
        yield "    chances = answers[range(len(classes))].to_numpy()"
    yield from _fair_baseline(result, chosen)
    yield "    score = scores[name] = {}"
    for needs, run in groupby(chosen, lambda metric: metric.needs):
        alike = list(run)
        unable = [name for name in result.runs if getattr(result.score(name, alike[0]).predictions, needs) is None]
        if unable:
            yield f"    if name not in {source.node(unable).text}:  # no {needs} from these"
        for metric in alike:
            yield f"{' ' * (8 if unable else 4)}score[{literal(metric.key)}] = {_formula(source, result, metric)}"
    yield 'print(pd.DataFrame(scores).to_string(float_format="{:.8g}".format, na_rep="undefined"))'


def _fair_baseline(result: Result, chosen: list[Metric]) -> Iterator[str]:
    """Yield lines that give the baseline one prediction for every row, where Foldwise's scoring does."""
    run, lines = result.runs[BASELINE], []
    if run.scored.predicted is not run.by_fold.predicted:
        lines.append("predicted = np.full(len(actual), actual.mode()[0])")
    if any(each.needs == "ranking" and not result.score(BASELINE, each).averaged for each in chosen):
        lines.append("answers[list(range(len(classes)))] = 0.0")
    if lines:
        yield f'    if name == "{BASELINE}":  # The bar to beat is the same answer for every row.'
        yield from (f"        {line}" for line in lines)


def _formula(source: ScriptWriter, result: Result, metric: Metric) -> str:
    if isinstance(own := metric.formula, FunctionFormula):
        columns = "" if isinstance(own.columns, slice) else f"[:, {own.columns}]"
        given = "np.array(predicted)" if own.columns is None else f"chances{columns}"
        return f"{source.node(own.function).text}(np.array(actual), {given})"
    function = f"metrics.{metric.sklearn_function.__name__}"
    if metric.needs == "ranking":
        if result.score(BASELINE, metric.key).averaged:
            return f'answers.groupby("fold").apply(ranked, {function}).mean()'
        return f"ranked(answers, {function})"
    if metric.needs == "probabilities":
        return f"{function}(actual, chances, labels=classes)"
    if metric.key == "wape":
        return f"{function}(actual, predicted) / (actual.abs().mean() or np.nan)"
    if metric.key == "skill":
        baseline = f"pd.concat(tested[{source.node(result.baseline(metric)).text}]).predicted"
        return f"1 - {function}(actual, predicted) / ({function}(actual, {baseline}) or np.nan)"
    keywords: dict[str, Any] = {}
    if metric.per_class:
        binary = {"pos_label": Code("positive"), "zero_division": Code("np.nan")}
        keywords = {"average": "macro", "zero_division": 0} if result.problem.positive is None else binary
    call = source.call(function, Code("actual"), Code("predicted"), **keywords).text
    # Where all test rows are alike, scikit-learn makes up a value.
    alike = metric.undefined and not metric.per_class and not np.ptp(result.run().by_fold.actual)
    return f"{call} if actual.nunique() > 1 else np.nan" if alike else call
