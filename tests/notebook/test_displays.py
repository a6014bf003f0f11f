import inspect
import io
import re
import time
from html import unescape

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import cvcore
from cvcore import techniques
from cvcore.runtime import progress
from cvcore.runtime.jobs import parts
from cvcore.scoring import verdict
from tests.examples import customers, messy_frame, messy_problem

MARKUP = "<img src=x>$"


def words(value):
    return unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", value._repr_html_(), flags=re.DOTALL))


@pytest.fixture(scope="module")
def result():
    frame = customers(120).replace({"Yes": f"Yes {MARKUP}", "monthly": MARKUP})
    frame = frame.rename(columns={"churn": f"churn {MARKUP}", "months": f"months {MARKUP}"})
    problem = cvcore.define_problem(frame, f"churn {MARKUP}")
    return cvcore.evaluate(problem, ["logistic", cvcore.Tuned("tree", max_depth=[1, 2])], techniques.StratifiedKFold(3))


def test_a_result_shows_its_sentence_every_folds_score_and_its_findings_with_no_fit(monkeypatch):
    class Tree(DecisionTreeClassifier):
        pass

    frame = messy_frame(n_rows=80)
    problem = cvcore.define_problem(pd.concat([frame, frame], ignore_index=True), "y", groups=False)
    result = cvcore.evaluate(problem, Tree(), techniques.KFold(4))
    monkeypatch.setattr(Tree, "fit", lambda *_: pytest.fail("it fitted"))
    shown, findings = words(result), cvcore.audit(result, measure=False)
    assert shown.startswith(verdict(result)) and findings
    assert all(f"Fold {fold}" in shown for fold in range(1, 5))
    assert all(f"{score:.1%}" in shown for score in result.score().folds)
    assert all(finding.message in shown for finding in findings)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("technique", ["leave_one_out", "time_ordered", "bootstrap", "hold_out"])
def test_the_board_stays_small_and_has_no_undefined_place(task, technique):
    result = cvcore.evaluate(messy_problem(task, n_rows=150), None, techniques.TECHNIQUES[technique]())
    html = result._repr_html_()
    assert len(html) < 150_000 and not re.search(r'"-?(nan|inf)', html)


SHOWN = {
    "result": lambda result: result,
    "table": lambda result: result.problem.table,
    "problem": lambda result: result.problem,
    "score": lambda result: result.score(),
    "findings": lambda result: cvcore.audit(result, measure=False),
    "decision": lambda result: cvcore.decide(result, miss_cost=3),
    "final": cvcore.final_model,
    "models": cvcore.compare_models,
    "runs": lambda result: cvcore.compare_runs(result, result, models=result.contenders, names=(MARKUP, "b")),
    "techniques": lambda result: cvcore.compare_techniques(result, seeds=2),
    "sweep": lambda result: cvcore.sweep_k(result, seeds=2),
    "curve": cvcore.learning_curve,
    "permutations": lambda result: cvcore.permutation_test(result, permutations=19),
    "importance": cvcore.importance,
    "nested": lambda result: cvcore.nested(result, result.contenders[1]),
    "tuning": lambda result: cvcore.tune(result.problem, cvcore.Tuned("tree", max_depth=[1, 2])),
}


@pytest.mark.parametrize("make", SHOWN.values(), ids=SHOWN)
def test_a_value_shows_what_it_means_and_users_text_stays_text(result, make):
    value = make(result)
    html = value._repr_html_()
    assert not re.search(r"<img|<script|https?:|[^>]\$[^<]*</(p|td|th|b|span)>", html)
    assert getattr(value, "conclusion", "") in words(value)
    assert len(repr(value)) < 700 and "array(" not in repr(value)


def test_a_chart_for_the_other_task_names_the_ones_that_fit(result):
    with pytest.raises(cvcore.InputError, match="confusion_matrix"):
        cvcore.charts.residuals(result)
    with pytest.raises(cvcore.InputError, match="residuals"):
        cvcore.charts.roc_curve(cvcore.evaluate(messy_problem("regression")))


def test_long_work_draws_one_bar_and_quick_work_none(monkeypatch):
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0.01)
    quick, slow = io.StringIO(), io.StringIO()
    monkeypatch.setattr(progress, "QUIET_SECONDS", np.inf)
    with progress.progress_bar("Quick", quick):
        time.sleep(0.05)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    with progress.progress_bar("Outer", slow), progress.progress_bar("Inner", slow):
        for share in parts([0, 25], [1, 3]):
            deadline = time.monotonic() + 30
            while f"Outer {share:3}%" not in slow.getvalue() and time.monotonic() < deadline:
                time.sleep(0.01)
    assert quick.getvalue() == "" and "Outer  25%" in slow.getvalue() and "Inner" not in slow.getvalue()


@pytest.mark.parametrize("name", cvcore.__all__)
def test_help_describes_every_public_name(name):
    value = getattr(cvcore, name)
    text = inspect.cleandoc(value.__doc__ or "")
    assert text
    if inspect.isfunction(value):
        described, _, returned = text.partition("Parameters\n---")[2].partition("Returns\n---")
        assert returned.strip("-\n")
        parameters = inspect.signature(value).parameters.values()
        named = {each.name for each in parameters if each.kind != each.VAR_KEYWORD}
        assert named <= set(re.findall(r"\w+", described))
    elif inspect.isclass(value) and not issubclass(value, Exception):
        assert "Parameters\n---" in text or "Attributes\n---" in text
