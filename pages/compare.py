"""Which model is better? Does the technique change the answer? Is it real, and would more rows help?"""

import streamlit as st

from pages.shared.compare import models, studies
from pages.shared.compare.studies import STUDIES
from pages.shared.state import imported
from pages.shared.widgets import metric_list, viewport
from pages.shared.widgets.controls import pick

views = {"models": "Models"} | {key: study.title for key, study in STUDIES.items()}
look: dict = {"width": 240} if viewport.is_narrow() else {"widget": st.segmented_control, "wrap": True, "size": "large"}
with (bar := st.container(horizontal=True, vertical_alignment="bottom")):
    view = "models" if imported.in_use() else pick("Question", "compare.view", views, **look)

if view == "models":
    models.draw()
else:
    studies.draw(view)
with bar:  # last, since the default metric is known only with the result
    metric_list.draw()
