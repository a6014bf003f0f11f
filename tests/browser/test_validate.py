import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn import model_selection
from sklearn.tree import DecisionTreeClassifier

from tests.browser.driving import choose, new_page, serving, settle, upload

expect.set_options(timeout=60_000)
BOARD = ".st-key-fold-board .js-plotly-plot"


def drawn_scores(page):
    """The places of the score dots: each fold's, then the overall one."""
    traces = page.eval_on_selector(BOARD, "chart => chart.data.filter(t => t.xaxis == 'x3' && t.mode == 'markers')")
    return traces[-2]["x"], traces[-1]["x"][0]


def test_an_upload_shows_the_scores_that_scikit_learn_gives(server, page, real_files):
    path = real_files / "breast_cancer_kaggle_data.csv"
    frame = pd.read_csv(path)
    X, y = frame.iloc[:, 2:32], frame.diagnosis
    page.goto(server)
    settle(page)
    upload(page, path)
    expect(page.get_by_text("Predicting “diagnosis” from 30 columns")).to_contain_text("“id” is left out")
    board = page.locator(BOARD).bounding_box()
    assert page.locator("h2").first.bounding_box()["y"] < board["y"] < board["y"] + board["height"] <= 900

    page.set_viewport_size({"width": 900, "height": 900})  # too little room beside the sidebar for three panels
    expect(page.locator(".st-key-fold-scores")).to_be_visible()
    page.set_viewport_size({"width": 1440, "height": 900})
    expect(page.locator(BOARD)).to_be_visible()
    settle(page)

    choose(page, "Model", "Decision tree")
    for title, name, splitter in [
        ("Hold-out", "25% hold-out", model_selection.ShuffleSplit(1, test_size=0.25, random_state=0)),
        ("K-fold", "shuffled 10-fold", model_selection.KFold(10, shuffle=True, random_state=0)),
        (
            "Stratified k-fold (recommended)",
            "stratified 10-fold",
            model_selection.StratifiedKFold(10, shuffle=True, random_state=0),
        ),
        ("Leave-one-out", "leave-one-out", model_selection.LeaveOneOut()),
    ]:
        expected = model_selection.cross_val_score(DecisionTreeClassifier(random_state=0), X, y, cv=splitter)
        overall = np.average(expected, weights=[len(test) for _, test in splitter.split(X, y)])
        choose(page, "Technique", title)
        if page.get_by_role("button", name="Run", exact=True).is_visible():  # on a busy machine it asks first
            page.get_by_role("button", name="Run", exact=True).click()
        expect(page.get_by_text(f"tested by {name}")).to_be_visible()
        expect(page.locator(BOARD)).to_contain_text(f"Overall {overall:.1%}")
        folds, estimate = drawn_scores(page)
        assert estimate == pytest.approx(overall)
        if len(expected) <= 30:
            assert folds == pytest.approx(expected)


def test_clicking_a_fold_shows_its_rows(server, page):
    page.goto(f"{server}/?data=iris")
    settle(page)
    for fold, across in (("Fold 3", 200), ("Fold 7", 600), ("Fold 3", 850)):
        page.locator(BOARD).evaluate("board => board.scrollIntoView({block: 'center'})")  # a click scrolls to its rows
        label = page.locator(f"{BOARD} .ytick", has_text=fold).bounding_box()
        page.mouse.move(label["x"] + across, label["y"] + label["height"] / 2, steps=3)
        expect(page.locator(f"{BOARD} .hovertext")).to_contain_text(fold)
        page.mouse.down()
        page.mouse.up()
        expect(page.get_by_role("heading", name=fold)).to_be_visible()
        settle(page)
    expect(page.get_by_text("Trained on 135 rows and tested on 15")).to_be_visible()


def test_a_link_straight_to_any_page_works_on_a_fresh_server(browser):
    with serving() as url:
        for name in ("report", "learn", "tune", "compare", "data", ""):
            page = new_page(browser)
            page.goto(f"{url}/{name}?data=wine")
            expect(page).to_have_title(f"{name.capitalize() or 'Validate'} · Foldwise")
            settle(page)
            expect(page.get_by_role("combobox", name="Target").first).to_be_visible()
            assert page.locator("[data-testid=stException], [data-testid=stSidebarNav]").count() == 0
            page.close()


def test_names_and_labels_stay_text_and_nothing_is_fetched(server, page, tmp_path):
    image, script = "![x](/fetched.png)", "<img src=/fetched.png> :red[a] *b*"
    random = np.random.default_rng(0)
    x = random.normal(size=80)
    labels = np.where(x + random.normal(size=80) > -0.5, image, script)
    pd.DataFrame({"<script>": x, "=1+1": random.normal(size=80), "<b>y</b>\n'\"": labels}).to_csv(
        tmp_path / "odd.csv", index=False
    )
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server)
    settle(page)
    upload(page, tmp_path / "odd.csv")
    expect(page.locator("h2").first).to_contain_text(image)
    expect(page.locator(BOARD)).to_contain_text("<img src=/fetched")
    for name in ("Data", "Compare", "Tune", "Predict", "Report"):
        page.get_by_role("link", name=name, exact=True).click()
        settle(page)
    assert [url for url in requests if "fetched" in url or not url.startswith((server, "data:", "blob:"))] == []
