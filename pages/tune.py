"""Which settings, and what is the honest score after choosing them?"""

import streamlit as st

from cvcore.models import MODELS, models_for
from pages.shared.state import session, work
from pages.shared.tune import nested, steps
from pages.shared.widgets import metric_list, text
from pages.shared.widgets.controls import pick

WAYS = {"steps": "With a test set", "nested": "Nested, for small tables"}

task, model = session.problem().task, session.model()
if not model.family.search:
    text.headline(f"{model.title} has no settings to tune. These models do:")
    with st.container(horizontal=True):
        for key in models_for(task):
            if MODELS[key].search:
                st.button(MODELS[key].title, on_click=session.set_model, args=[key])
    raise work.NotReady

with st.container(horizontal=True, vertical_alignment="bottom"):
    way = pick("How to tune", "tune.way", WAYS, widget=st.segmented_control, size="large")
    metric = metric_list.draw(session.search_metric())

if way == "steps":
    steps.draw(model)
else:
    nested.draw(model, metric)
