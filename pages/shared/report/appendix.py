"""The appendix for reviewers, as the report's last step."""

import pandas as pd
import streamlit as st

from cvcore.export import Walkthrough, appendix_sections
from pages.shared.state import cache
from pages.shared.widgets import figures, text


def draw(story: Walkthrough) -> None:
    sections = cache.latest("appendix", story, lambda: appendix_sections(story.subject))
    with st.container(key="report_appendix"):
        for section in sections:
            st.markdown(f"#### {section.title} :gray[:small[{section.caption}]]", anchors=False)
            for place, part in enumerate(section.parts):
                if isinstance(part, str):
                    text.say(part)
                elif isinstance(part, pd.DataFrame):
                    text.table(part)
                else:
                    figures.show(part(figures.theme()), f"{section.title} {place}", section.title)
