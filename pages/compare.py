"""Which model is better? Does the technique change the answer? Is it real, and would more rows help?"""

import streamlit as st

from pages.shared import compare_models, compare_studies, session, viewport
from pages.shared.compare_studies import STUDIES
from pages.shared.controls import pick

views = {"models": "Models"} | {key: study.title for key, study in STUDIES.items()}
look: dict = {"width": 240} if viewport.is_narrow() else {"widget": st.segmented_control, "wrap": True, "size": "large"}
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = pick("Question", "compare.view", views, **look)
    metric = session.pick_metric()

if view == "models":
    compare_models.draw(metric)
else:
    compare_studies.draw(view, metric)
