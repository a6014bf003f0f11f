"""A table and a Spec settle the screen, however they were reached."""

import random
from urllib.parse import parse_qsl

import pandas as pd
import pytest

import cvcore
from cvcore import Model, Spec, Tuned
from cvcore.samples import SAMPLES
from cvcore.steps import LogTarget, SelectBest
from cvcore.techniques import GroupKFold, KFold, StratifiedKFold, TimeOrdered
from pages.shared import internals
from pages.shared.state import session
from pages.shared.widgets import tab
from tests.examples import messy_frame
from tests.pages.app import (
    choose,
    click,
    edit,
    go_to,
    key_of,
    open_page,
    reopened,
    result_of,
    settle,
    spec_of,
    unfold,
    upload,
    words,
)

FILE = messy_frame(n_rows=70).assign(site=[n % 7 for n in range(70)]).to_csv(index=False).encode()

# As the first release wrote them. Never edit these: people keep such links.
RELEASED = {
    "data=iris&model=knn&model.knn.n_neighbors=15&technique=k_fold&technique.k=5": {
        "models": (Model("knn", n_neighbors=15),),
        "technique": KFold(5),
    },
    'data=wine&model=tree&model.tree.max_depth=null&seed=7&metric=f1&fold=2&features=["hue","ash"]&board.order=target'
    "&board.training=true&image_format=svg&technique=stratified_k_fold&technique.repeats=2&technique.k=3": {
        "seed": 7,
        "metric": "f1",
        "technique": StratifiedKFold(3, repeats=2),
        "problem": {"target": "variety", "task": "classification", "features": ["hue", "ash"]},
    },
    'data=diabetes&target=sex&task=classification&positive="1"&reading={"types":{"sex":"category"}}&groups=age'
    "&technique=group_k_fold&technique.k=4&time=false": {
        "reading": {"types": {"sex": "category"}},
        "problem": {"target": "sex", "task": "classification", "positive": "1", "groups": "age", "time": False},
        "technique": GroupKFold(4),
    },
    "data=drift&time=date&technique=time_ordered&technique.sliding=true&technique.gap=7&model=ridge": {
        "technique": TimeOrdered(sliding=True, gap=7),
        "models": (Model("ridge"),),
    },
    'data=iris&model=knn&metric=mcc&tune.inside=true&tune.knn.n_neighbors=["9","3"]&tune.way=nested&tune.fold=2'
    '&tune.looks=1&tune.share=0.3&compare.models=["lda"]&compare.view=k&compare.k=3&report.title=Irises'
    "&report.rows=true&lesson.own=true": {"models": (Tuned("knn", metric="mcc", n_neighbors=[9, 3]),)},
}


@pytest.fixture
def shown(monkeypatch):
    """The Spec of each run, with all that was left open filled in."""
    specs, watch = [], tab.watch

    def noting():
        watch()
        if isinstance(session.problem_or_error(), cvcore.Problem):
            specs.append(session.spec())

    monkeypatch.setattr(tab, "watch", noting)
    return specs


@pytest.mark.parametrize("link", RELEASED, ids=range(len(RELEASED)))
def test_a_released_link_opens_whole(link, shown):
    app = open_page(**(params := dict(parse_qsl(link))))
    assert {name: getattr(shown[-1], name) for name in RELEASED[link]} == RELEASED[link]
    assert not app.info and not app.error and app.query_params == params
    again = cvcore.run(Spec.from_json(shown[-1].to_json()), SAMPLES[params["data"]].load())
    pd.testing.assert_frame_equal(again.predictions, result_of(app).predictions)


def set_number(app, name, value):
    settle(app.number_input(key_of(app, name)).set_value(value).run())


CLICKS = [
    lambda app: choose(app, "target", "y"),
    lambda app: choose(app, "model", "Decision tree"),
    lambda app: choose(app, "technique", "K-fold"),
    lambda app: set_number(app, "technique.k", 4),
    lambda app: set_number(unfold(app, "technique options"), "seed", 3),
    lambda app: choose(go_to(app, "compare"), "metric", "MCC"),
    lambda app: edit(go_to(app, "data"), "b", role="left out"),
    lambda app: edit(go_to(app, "data"), "site", type="category"),
    lambda app: edit(go_to(app, "data"), "site", role="feature"),
    lambda app: go_to(app, "tune"),
]


def test_any_order_of_clicks_and_reloads_gives_the_same_spec_and_scores(shown):
    outcomes = []
    for seed in range(3):
        chance, app = random.Random(seed), upload(open_page(), "t.csv", FILE)
        for action in chance.sample(CLICKS, len(CLICKS)):
            action(app)
            app = reopened(app) if chance.random() < 0.2 else app
        for each in (app, reopened(app)):
            outcomes.append((go_to(each, "validate").header[0].value, shown[-1], spec_of(each)))
    assert all(each == outcomes[0] for each in outcomes)
    assert (shown[-1].technique, shown[-1].seed, shown[-1].metric) == (KFold(4), 3, "mcc")


def test_a_spec_from_python_becomes_the_choices(monkeypatch, shown):
    problem = cvcore.define_problem(SAMPLES["iris"].load(), "petal width (cm)", use={"species": False})
    model = Tuned("knn", steps=[SelectBest(2), LogTarget()], metric="r2", n_neighbors=[9, 3])
    result = cvcore.evaluate(problem, model, KFold(3), seed=2)
    with monkeypatch.context() as patch:
        patch.setattr(tab, "watch", lambda: session.use_spec(result.spec))
        app = open_page(data="iris")
    assert result_of(reopened(app)).spec == result.spec


def test_a_step_that_is_switched_on_reaches_the_link_and_every_page():
    app = unfold(open_page(data="wine"), "model options")
    assert "Log of the target" not in [each.label for each in app.toggle]
    set_number(settle(app.toggle("step.select_best").set_value(True).run()), "step.select_best.k", 3)
    assert result_of(reopened(app)).run().learner == Model("logistic", steps=[SelectBest(3)])
    for page in ("compare", "tune", "report"):
        assert not go_to(app, page).error and app.header


def test_back_brings_the_screen_before_but_does_not_unsee_a_test_score(monkeypatch):
    app = open_page("tune", data="iris", model="tree")
    before = dict(app.query_params)
    click(choose(app, "model", "Nearest neighbours"), "Show the test score")
    monkeypatch.setattr(internals, "is_history_navigation", lambda: True)
    app.query_params = before
    assert "Decision tree:" in words(settle(app.run())) and "looked at before" in words(app)
