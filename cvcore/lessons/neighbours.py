"""Shuffled folds test a model right beside places that it has learned from."""

from functools import partial

import numpy as np

from cvcore.charts.fold_map import maps_layout
from cvcore.charts.marks import TEST_ROWS, TRAINING_ROWS, points
from cvcore.charts.projector import HALVES, Slide, panel
from cvcore.charts.style import Theme
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import small_sample, synthetic
from cvcore.lessons.rivals import MODEL, ShuffledComparison, chosen_model
from cvcore.lessons.wording import caption
from cvcore.problem import Problem
from cvcore.techniques import Spatial

ROWS = 600
FOLDS = 5
FARMS = 30
TITLES = ("Shuffled folds", "Whole areas out")


def _fields(random: np.random.Generator) -> dict[str, np.ndarray]:
    """Samples come from a few farms. Yield follows the rain, on top of a level that is each farm's own."""
    farm = np.arange(ROWS) % FARMS
    centres = np.column_stack(np.divmod(np.arange(FARMS), 6)) + random.uniform(-0.25, 0.25, (FARMS, 2))
    north, east = (0.2 * (centres[farm] + random.normal(0, 0.07, (ROWS, 2)))).T
    rain = random.normal(600, 60, FARMS)[farm] + random.normal(0, 10, ROWS)
    crop = 0.01 * rain + random.normal(0, 1, FARMS)[farm] + random.normal(0, 0.3, ROWS)
    return {"latitude": 47 + north, "longitude": 2 + east, "rain (mm)": rain.round(), "yield (t/ha)": crop.round(2)}


def _objection(problem: Problem) -> str:
    if problem.areas is None:
        return "This lesson needs a latitude and a longitude column."
    return f"This lesson needs rows from {FOLDS} areas of the map." if problem.areas.nunique() < FOLDS else ""


def _coordinates(problem: Problem) -> np.ndarray:
    """Return each row's north and east."""
    assert problem.evidence.place
    return problem.table.frame.loc[problem.X.index, list(problem.evidence.place.columns)].to_numpy(float)


def _experiment(whole: Problem, seed: int, model: str) -> list[Scene]:
    problem, learner = small_sample(whole, ROWS, seed), chosen_model(whole, model)
    rivals, places = ShuffledComparison.of(problem, learner, Spatial(FOLDS), seed), _coordinates(problem)
    takeaway = rivals.takeaway(
        "in new areas",
        better="Shuffled folds flatter it: they test it beside places that it has learned from.",
        alike="Here, knowing the neighbours makes no clear difference.",
        worse="Here, knowing the neighbours is no help.",
    )
    fold = seed % FOLDS
    about = (
        f"{caption(whole, problem, learner.title, shuffled=False)} Fold {fold + 1} is drawn; all {FOLDS} are scored."
    )
    return [Scene(partial(_slide, rivals, places, fold), takeaway, about, rivals.numbers)]


def _slide(rivals: ShuffledComparison, places: np.ndarray, fold: int, theme: Theme) -> Slide:
    traces, headings = [], []
    for number, (title, score) in enumerate(zip(TITLES, (rivals.shuffled, rivals.careful), strict=True), 1):
        sides = zip(score.splits[fold], (TRAINING_ROWS, TEST_ROWS), (theme.train_mark, theme.test), strict=True)
        for rows, name, colour in sides:
            look = {"symbol": "circle" if name == TEST_ROWS else "circle-open", "size": 7, "showlegend": number == 1}
            traces.append(points(places[rows, 1], places[rows, 0], colour, name, **look) | panel(number))
        headings.append(f"<b>{title}</b>: {score.metric.title} <b>{score.metric.format(score.estimate)}</b>")
    return Slide(traces, maps_layout(headings), paired=True, widths=HALVES)


LESSON = Lesson(
    "Maps",
    "Will it work somewhere new?",
    {"model": MODEL},
    synthetic("Wheat fields", _fields, location=("latitude", "longitude")),
    _experiment,
    least_rows=50,
    objection=_objection,
)
