"""A model fits its training rows ever better as it grows more complex, and new rows only up to a point."""

import numpy as np
from numpy.polynomial.chebyshev import chebvander
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from cvcore.charts import plane
from cvcore.charts.marks import joined_points, line, points
from cvcore.charts.projector import Slide, panel
from cvcore.charts.style import NUMBERS, Props, Theme, faded
from cvcore.lessons import flat
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import synthetic
from cvcore.lessons.wording import caption
from cvcore.models import Custom, Learner, Model
from cvcore.problem import Problem
from cvcore.scoring import METRICS, Metric
from cvcore.settings import Setting
from cvcore.techniques import HoldOut
from cvcore.words import number

LEVELS = np.arange(1, 16)
NEAR_BEST = 1.1
FAR_WORSE = 1.5


def _tide(random: np.random.Generator) -> dict[str, np.ndarray]:
    hour = random.uniform(0, 12, 1000)
    return {"hour": hour, "water level (m)": 3 + np.sin(hour * np.pi / 6) + random.normal(0, 0.35, len(hour))}


def _polynomial(degree: int) -> Learner:
    # Chebyshev's polynomials span the same curves as plain powers, and stay well conditioned.
    powers = FunctionTransformer(lambda x: chebvander(x[:, 0], degree))
    return Custom(make_pipeline(MinMaxScaler((-1, 1), clip=True), powers, LinearRegression()))


def _experiment(whole: Problem, seed: int, complexity: int) -> list[Scene]:
    curves = whole.task == "regression"
    problem = flat.flattened(whole, 60 if curves else 120, seed)
    train, test = HoldOut(0.6 if curves else 0.5).split(problem, seed)[0]
    learners = [_polynomial(level) if curves else Model("tree", max_depth=level) for level in LEVELS.tolist()]
    said, drawn = flat.predict_rows_and_grid(problem, [train], learners, seed)
    losses = (said[:, 0] - problem.outcomes) ** 2 if curves else said[:, 0] != problem.outcomes
    errors = np.array([losses[:, part].mean(axis=1) for part in (train, test)]) ** (0.5 if curves else 1)
    metric = METRICS["rmse" if curves else "accuracy"]

    def slide(theme: Theme) -> Slide:
        model = plane.fitted_model(problem, drawn[complexity - 1, 0], theme)
        picture = [model, *plane.rows(problem, train, test, theme, test_size=7)]
        return _beside_errors(picture, problem, errors, complexity, theme)

    trained, tested = errors[:, complexity - 1]
    numbers = {"training": trained, "test": tested, "best": LEVELS[errors[1].argmin()], "least": errors[1].min()}
    model = f"A polynomial of degree {complexity}" if curves else f"A decision tree of depth {complexity}"
    return [Scene(slide, _takeaway(metric, complexity, **numbers), caption(whole, problem, model), numbers)]


def _takeaway(metric: Metric, complexity: int, training: float, test: float, best: int, least: float) -> str:
    if test <= NEAR_BEST * least:
        rosy = ", but the training error promised far more" if test > FAR_WORSE * training else ""
        verdict = f"No other complexity does much better{rosy}."
    elif complexity < best:
        verdict = f"It is too simple: complexity {best} brings the test error down to {metric.format(least)}."
    else:
        verdict = f"It has learned the noise: complexity {best} has a test error of only {metric.format(least)}."
    return (
        f"The error is {metric.format(training)} on the training rows and {metric.format(test)} on new ones. {verdict}"
    )


def _beside_errors(picture: list, problem: Problem, errors: np.ndarray, complexity: int, theme: Theme) -> Slide:
    curves = problem.task == "regression"
    # A wild polynomial would flatten the rest of the chart, so its error is an arrowhead at the top.
    top = 1.15 * min(errors.max(), 2.5 * errors[:, 0].max()) or 1
    traces = [line([complexity] * 2, [0, top], faded(theme.test, 0.2), width=12, **panel(2))]
    for name, values, colour, dash, symbol in (
        ("Training error", errors[0], theme.train_mark, "dot", "circle-open"),
        ("Test error", errors[1], theme.test, "solid", "circle"),
    ):
        symbols = np.where(values > top, "triangle-up", symbol).tolist()
        traces.append(
            joined_points(LEVELS, values.clip(max=top), colour, name, dash, symbol=symbols, size=9) | panel(2)
        )
    if (tested := errors[1, complexity - 1]) > top:
        words: Props = {"text": [f"{number(tested)}, off the chart  "], "textposition": "bottom left", "mode": "text"}
        traces.append(points([complexity], [top], theme.test, textfont={"color": theme.test}, **words) | panel(2))
    title, form = (METRICS["rmse"].title, NUMBERS) if curves else ("Share it gets wrong", ".0%")
    return Slide(
        [*picture, *traces],
        dict(
            **plane.plane_axes(problem),
            xaxis2={"title": "Complexity", "tickvals": [1, 5, 10, 15], "showgrid": False},
            yaxis2={"title": title, "range": [0, top], "tickformat": form},
        ),
        paired=True,
    )


LESSON = Lesson(
    "Overfitting",
    "Why isn't the training score enough?",
    {"complexity": Setting("Complexity", 12, "How freely the model may bend.", low=1, high=int(LEVELS[-1]))},
    synthetic("Tide gauge", _tide),
    _experiment,
    objection=flat.objection,
)
