"""A second file, to predict or to test on. It never replaces the study's own."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from cvcore import InputError, Result
from cvcore.charts import external_chart
from cvcore.export import as_csv
from cvcore.final import ExternalTest, SecondFile
from cvcore.tables import DATE_ORDERS
from cvcore.words import quoted
from pages.shared.data import upload
from pages.shared.predict import cut_off, model
from pages.shared.state import cache, results, session, uploads, work
from pages.shared.widgets import figures, metric_list, text

PREVIEWED_ROWS = 50
MOST_LISTED = 4


@dataclass
class _Reading:
    """How the second file is to be read. It belongs to that file and not to the study, so it is not in the Spec."""

    options: dict[str, str] = field(default_factory=dict)
    offered: dict[str, Mapping[str, str]] = field(default_factory=dict)
    """For each option that the file leaves open, its values and their titles."""
    sheet: str | None = None


def _reading(source: str) -> _Reading:
    return cache.latest("second file's reading", source, _Reading)


def outcome(result: Result) -> SecondFile | None:
    """Return the second file's predictions and test, or None if there is no such file or they are not ready."""
    if (file := uploads.second()) is None or (final := model.final(result)) is None:
        return None
    metric, decision, reading = session.metric(), cut_off.chosen(result), _reading(file.source)
    options = dict(reading.options)
    key = results.key(), file.source, tuple(options.items())
    rows = work.obtain(
        "second rows", key, lambda: final.read(io.BytesIO(file.content), **options), label="Reading the second file"
    )
    if rows is None:
        return None
    if len(rows.sheets) > 1:
        reading.offered["sheet"], reading.sheet = {name: name for name in rows.sheets}, rows.sheet
    if rows.doubt:
        reading.offered["date_order"] = {order: DATE_ORDERS[order].capitalize() for order in ("day", "month")}
    return work.obtain(
        "second file",
        (*key, file.name, metric, decision and tuple(decision.aim.items())),
        lambda: SecondFile.of(final, rows, file.name, metric),
        label="Predicting the second file",
    )


def _choices(source: str) -> None:
    reading = _reading(source)

    def choose(option: str, key: str) -> None:
        reading.options[option] = st.session_state[key]

    row = st.container(horizontal=True) if reading.offered else st
    for option, titles in reading.offered.items():
        shown = reading.options.get(option, reading.sheet if option == "sheet" else None)
        key = f"second {option} {source} {shown}"
        row.selectbox(
            option.replace("_", " ").capitalize(),
            list(titles),
            None if shown is None else list(titles).index(shown),
            titles.__getitem__,
            key=key,
            on_change=choose,
            args=[option, key],
            width=200,
        )


def draw(result: Result) -> None:
    if (file := uploads.second()) is None:
        target = quoted(result.problem.target)
        text.caption(f"New rows get predictions to download. If they have {target} too, they test the model.")
        try:
            upload.uploader("New rows, with the same columns", uploads.accept_second)
        except InputError as error:
            text.error(error)
        return
    found = outcome(result)
    _choices(file.source)
    if found:
        if found.test:
            _test(found.test, found.outcomes)
        text.say(found.summary)
        _listed(found.notes, "Notes on reading it")
        text.grid(_rounded(found.predictions.head(PREVIEWED_ROWS)), "The first predictions.")
    with st.container(horizontal=True):
        if found:
            predictions = found.predictions
            st.download_button(
                "Download the predictions",
                lambda: as_csv(predictions),
                "predictions.csv",
                "text/csv",
                type="primary",
                on_click="ignore",
                icon=":material/download:",
            )
        st.button(text.literal(f"Remove {quoted(file.name)}"), on_click=uploads.drop_second, icon=":material/close:")


def _test(test: ExternalTest, outcomes: str) -> None:
    words, chart = st.columns(2, gap="large")
    with words:
        own_answers = "Neither score uses your cut-off. " if test.outcomes else ""
        st.markdown(f"**{text.literal(test)}** {own_answers}{text.literal(outcomes)}")
        _listed([reason.message for reason in test.reasons], "How the files differ or overlap")
        if not (test.reasons or test.too_few):
            text.caption("No shifted columns, new categories, shared entities or copied rows were found.")
    with chart:
        metric_list.draw()
        if not test.too_few:
            figures.show(external_chart(test, figures.theme()), "second-file", str(test))


def _listed(sentences: tuple[str, ...] | list[str], title: str) -> None:
    items = [f"- {text.literal(sentence)}" for sentence in sentences]
    if items:
        st.markdown("\n".join([f"{title}:", *items[:MOST_LISTED]]))
    if rest := items[MOST_LISTED:]:
        st.expander(f"{len(rest):,} more", type="compact").markdown("\n".join(rest))


def _rounded(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the predictions to four figures, and chances to three decimals. The download has every digit."""
    floats = predictions.select_dtypes("float")
    floats = floats.round({name: 3 for name in floats if str(name).startswith("p(")})
    return predictions.assign(
        **floats.map(lambda value: round(value) if 1e4 <= abs(value) < 1e15 else float(f"{value:.4g}"))
    )
