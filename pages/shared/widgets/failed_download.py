"""Tells the page that a download failed. Streamlit makes the file outside any run, and gives no reason."""

from collections.abc import Callable

import streamlit as st

_WATCH = """
export default function ({ setTriggerValue }) {
  const hasFailed = () => Boolean(document.querySelector("[data-testid=stDownloadButtonError]"));
  let failed = hasFailed();
  const observer = new MutationObserver(() => {
    if (hasFailed() && !failed) setTriggerValue("failed", true);
    failed = hasFailed();
  });
  observer.observe(document.body, { childList: true, subtree: true });
  return () => observer.disconnect();
}
"""


def watch(on_failure: Callable[[], None]) -> None:
    st.components.v2.component("failed_download", js=_WATCH)(key="failed_download", on_failed_change=on_failure)
