"""What only the browser knows: whether the window is narrow, and whether it is dark."""

import streamlit as st

# It reports only when the server's belief is wrong, so a laptop in a known theme costs no extra run.
_WATCH = """
export default function ({ data, setStateValue }) {
  let known = JSON.stringify(data);
  const check = () => {
    const app = document.querySelector(".stApp");
    const seen = { narrow: innerWidth < 760, dark: getComputedStyle(app).colorScheme === "dark" };
    if (JSON.stringify(seen) !== known) {
      known = JSON.stringify(seen);
      setStateValue("seen", seen);
    }
  };
  check();
  const timer = setInterval(check, 400);
  return () => clearInterval(timer);
}
"""


def _seen() -> dict[str, bool]:
    reported = st.session_state.get("viewport", {}).get("seen")
    return reported or {"narrow": False, "dark": st.context.theme.type == "dark"}


def watch() -> None:
    st.components.v2.component("viewport", js=_WATCH)(key="viewport", data=_seen(), on_seen_change=lambda: None)


def is_narrow() -> bool:
    return _seen()["narrow"]


def is_dark() -> bool:
    return _seen()["dark"]
