"""Charts on the page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from cvcore.charts import CONFIG, DARK, LIGHT, Theme
from cvcore.export import IMAGE_FORMAT
from pages.shared.widgets import viewport
from pages.shared.widgets.controls import value_of


def theme() -> Theme:
    return DARK if viewport.is_dark() else LIGHT


def show(figure: go.Figure, key: str, alt: str, **options: Any) -> None:
    """`key` also names the saved image; `alt` says what the chart shows, for a screen reader."""
    image = {"format": value_of("image_format", IMAGE_FORMAT), "filename": key, "scale": 2}
    st.plotly_chart(figure, key=key, alt=alt, theme=None, config=CONFIG | {"toImageButtonOptions": image}, **options)
