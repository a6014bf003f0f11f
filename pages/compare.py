"""Which model is better? Does the technique change the answer? Is it real? Was this run better than that one?"""

import streamlit as st

from pages.shared.compare import models, runs, studies
from pages.shared.compare.studies import STUDIES
from pages.shared.state import imported
from pages.shared.widgets import metric_list, viewport
from pages.shared.widgets.controls import pick

refitting = {} if imported.in_use() else {key: study.title for key, study in STUDIES.items()}
views = {"models": "Models"} | refitting | {"runs": "Pinned runs"}
look: dict = {"width": 240} if viewport.is_narrow() else {"widget": st.segmented_control, "wrap": True, "size": "large"}
with (bar := st.container(horizontal=True, vertical_alignment="bottom")):
    view = pick("Question", "compare.view", views, **look)

if view == "models":
    models.draw()
elif view == "runs":
    runs.draw()
else:
    studies.draw(view)
with bar:  # last, since the default metric is known only with the result
    metric_list.draw()
