"""Which model is better? Does the technique change the answer? Is it real, and would more rows help?"""

import streamlit as st

from cvcore.scoring import METRICS, metrics_for
from pages.shared import compare_models, compare_studies, session
from pages.shared.compare_studies import STUDIES
from pages.shared.controls import pick

views = {"models": "Models"} | {key: study.title for key, study in STUDIES.items()}
titles = {key: METRICS[key].title for key in metrics_for(session.problem().task)}
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = pick("Question", "compare.view", views, widget=st.segmented_control, wrap=True, size="large")
    metric = pick("Metric", "metric", titles, help=METRICS[session.metric()].about, width=180)
    option = {} if view == "models" else compare_studies.option(view)

if view == "models":
    compare_models.draw(metric)
else:
    compare_studies.draw(view, metric, option)
