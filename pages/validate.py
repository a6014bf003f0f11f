"""How good is this model, fold by fold?"""

import streamlit as st

from cvcore.scoring import setting_in_words, verdict
from cvcore.words import shortened
from pages.shared.state import results, session
from pages.shared.validate import board, details, findings, target, welcome
from pages.shared.widgets import text

welcome.draw()
result = results.current()
with st.container(key="verdict", gap="xxsmall"):
    target.offer_others(result.problem)
    text.headline(verdict(result, None, session.metric()))
    top, offer = findings.lead(result), st.empty()
    text.caption(setting_in_words(result, session.metric(), with_subsample=False))  # every page's top says so
    if questions := result.problem.table.open_questions:
        more = f" ({len(questions) - 1} more)" if len(questions) > 1 else ""
        label = text.literal(f"Check how the file was read: {shortened(questions[0].message, 110)}{more}")
        st.page_link("pages/data.py", label=label, icon=":material/help:")
board.draw(result)
findings.draw(result, top, offer)
details.draw(result)
