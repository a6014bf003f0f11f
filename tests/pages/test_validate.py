import re

import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetStates

from cvcore.samples import SAMPLES
from cvcore.techniques import TECHNIQUES
from pages.shared.state import link
from tests.examples import messy_frame
from tests.models.test_text import reviews
from tests.pages.app import choose, go_to, key_of, open_page, settle, unfold, upload, words
from tests.problem.tables import mapped

MESSY = messy_frame(n_rows=120).to_csv(index=False).encode()


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_sample_shows_a_result_with_no_click(sample):
    app = open_page(data=sample)
    assert "always answering" in app.header[0].value
    assert app.get("plotly_chart")
    assert not app.error


@pytest.mark.parametrize("key", [key for key in TECHNIQUES if key != "predefined"])
def test_every_technique_states_its_cost_and_draws_a_board(key):
    if key == "spatial":
        app = upload(open_page(), "plots.csv", mapped(200, clusters=20).to_csv(index=False).encode())
        assert app.tabs[0].label == "Map" and f"5 fits. {TECHNIQUES[key].use}" in words(app)
        return
    app = open_page(data="iris", technique=key, model="naive_bayes", groups="petal width (cm)", fold="1")
    assert f"fit{'s' * (key not in ('hold_out', 'time_ordered'))}. {TECHNIQUES[key].use}" in words(app)
    assert "Trained on" in words(app)


@pytest.mark.parametrize("sample", ["wine", "diabetes"])
def test_the_details_open(sample):
    app = open_page(data=sample, model="svm", **{"board.training": "true"})
    for tab, said in [
        ("Where does it fail?", "subgroup|Where"),
        ("Which columns matter?", "scrambled"),
        ("Predictions", "ROC curve|Residuals"),
        ("Worst mistakes", "most wrong"),
        ("Every metric", "Scores are pooled"),
    ]:
        app.session_state["details"] = tab
        assert re.search(said, words(settle(app.run()))) and not app.error


def test_an_impossible_choice_is_explained_and_the_others_survive():
    app = choose(open_page(data="iris"), "model", "Decision tree")
    settle(app.number_input("technique.k").set_value(151).run())
    assert "only 150" in words(app)
    settle(app.number_input("technique.k").set_value(3).run())
    assert "Decision tree gets" in words(app)
    assert "stratified 3-fold" in words(app)


def test_an_upload_gets_the_recommended_folds_and_outlives_pages_and_bad_files():
    app = upload(choose(open_page(), "technique", "Hold-out"), "mine.csv", MESSY)
    assert "Predicting “y”" in words(app)
    assert "hold-out" not in words(app)
    upload(go_to(go_to(app, "data"), "validate"), "empty.csv", b"")
    assert "“empty.csv” was not loaded" in words(app)
    assert "Predicting “y”" in words(app)


def test_each_table_keeps_its_own_choices():
    app = choose(open_page(data="iris"), "target", "sepal width (cm)")
    choose(app, "source", f"Sample: {SAMPLES['wine'].title}")
    assert f"Predicting “{SAMPLES['wine'].target}”" in words(app)
    choose(app, "source", f"Sample: {SAMPLES['iris'].title}")
    assert "Predicting “sepal width (cm)”" in words(app)


def test_a_link_opens_the_same_screen():
    app = choose(choose(open_page(data="wine"), "model", "Nearest neighbours"), "technique", "K-fold")
    settle(unfold(app, "model options").slider("model.knn.n_neighbors").set_value(9).run())
    again = open_page(**app.query_params)
    assert again.header[0].value == app.header[0].value
    assert unfold(again, "model options").slider("model.knn.n_neighbors").value == 9


def test_a_model_that_suits_only_the_awaited_file_comes_back_with_it():
    numbers = messy_frame("regression").to_csv(index=False).encode()
    app = choose(upload(open_page(), "numbers.csv", numbers), "model", "Lasso")
    reloaded = upload(open_page(**app.query_params), "numbers.csv", numbers)
    assert reloaded.header[0].value.startswith("Lasso")
    assert "The link asks for" not in words(reloaded)


def test_a_link_holds_no_choice_that_has_stopped_applying():
    app = open_page(data="iris", model="lda", metric="f1", fold="9", technique="k_fold", **{"technique.k": "12"})
    choose(choose(app, "technique", "Hold-out"), "target", "sepal width (cm)")
    assert "The link asks for" not in words(open_page(**app.query_params))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("data", "irs"),
        ("modle", "tree"),
        ("model", "[1]"),
        ("model.logistic.C", "-1"),
        ("model.logistic.c", "1"),
        ("technique", "{}"),
        ("technique.k", "one"),
        ("target", "gone"),
        ("task", "guessing"),
        ("positive", "nobody"),
        ("features", "1.5"),
        ("reading", "7"),
        ("seed", "NaN"),
        ("metric", "rmse"),
        ("fold", "99"),
    ],
)
def test_a_stale_or_mistyped_link_falls_back_and_says_so(name, text):
    app = open_page(**{name: text})
    assert f"The link asks for “{name}=" in words(app)
    assert "Logistic regression gets" in words(app)


@pytest.mark.parametrize("value", ["tree", "7", "", "~x", "true", 7, 0.5, False, None, [f"c{n}" for n in range(2000)]])
def test_any_choice_survives_a_link(value):
    assert link.decode(link.encode(value)) == value


def test_a_browser_that_is_behind_cannot_carry_a_technique_to_the_next_table():
    app = open_page(data="drift")
    behind = app.selectbox("technique")
    upload(app, "mine.csv", MESSY)
    assert app.selectbox(key_of(app, "technique")).id != behind.id
    assert "technique" not in app.query_params


def test_a_browser_that_is_behind_cannot_bring_back_the_last_table():
    app = open_page(data="drift")
    states = app._tree.get_widget_states().widgets
    behind = WidgetStates(widgets=[each for each in states if not each.HasField("trigger_value")])
    upload(app, "mine.csv", MESSY)
    link_then = dict(app.query_params)
    assert "Predicting “y”" in words(settle(app._run(behind)))
    assert app.query_params == link_then


def test_every_redraw_carries_the_choices_for_a_browser_that_missed_one():
    app = open_page(data="iris", model="tree").run()
    lists = [app.selectbox(key_of(app, name)) for name in ("source", "model")]
    assert [each.options[each.proto.default] for each in lists] == [each.value for each in lists]
    assert all(each.proto.default for each in lists)


def test_a_line_of_several_folds_opens_all_their_rows():
    app = open_page(data="iris", technique="leave_one_out", model="naive_bayes", fold="6-10")
    assert "These 5 folds tested 5 rows" in words(app)
    assert app.dataframe[0].value.Fold.tolist() == ["6", "7", "8", "9", "10"]


def test_the_score_is_not_broken_down_by_a_column_of_free_text():
    frame = reviews().select_dtypes(exclude="float")
    app = upload(open_page(), "reviews.csv", frame.to_csv(index=False).encode())
    assert frame[next(each.value for each in app.selectbox if each.label == "Score by")].nunique() == 2


def test_labels_that_differ_only_in_spaces_are_not_shown_as_twins():
    frame = messy_frame(n_rows=120).assign(city=["New York", "New  York", "Oslo"] * 40)
    app = upload(open_page("data"), "cities.csv", frame.to_csv(index=False).encode())
    assert "“New York” with different spacing" in words(app)
