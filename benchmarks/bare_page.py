"""The yardstick for `benchmarks.browser`: one control, and ready-made figures for each of its values."""

import json
import os
from functools import partial
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def ready_made(control: str) -> dict[str, list[go.Figure]]:
    recorded = json.loads((Path(os.environ["FIGURES"]) / f"{control}.json").read_text())
    return {value: [go.Figure(each, _validate=False) for each in figures] for value, figures in recorded.items()}


def draw(value: str) -> None:
    st.header(value)
    for place, figure in enumerate(figures[value]):
        st.plotly_chart(figure, key=f"figure {place}", theme=None)


st.set_page_config(layout="wide")
control = st.session_state.setdefault("control", st.query_params.get("control"))
figures = ready_made(control)
if control == "Page":
    st.sidebar.write("The sidebar keeps the figures as wide as Foldwise's.")
    st.navigation([st.Page(partial(draw, each), title=each, url_path=each) for each in figures], position="top").run()
elif next(iter(figures)).isdigit():
    draw(str(st.sidebar.number_input(control, value=int(next(iter(figures))))))
else:
    draw(st.sidebar.selectbox(control, figures))
