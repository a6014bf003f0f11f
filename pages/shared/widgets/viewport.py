"""What only the browser knows: whether the page is narrow, whether it is dark, and what is in view."""

import streamlit as st

# It reports only when the server's belief is wrong, so a laptop in a known theme costs no extra run.
_WATCH = """
export default function ({ data, setStateValue }) {
  let known = JSON.stringify(data);
  const check = () => {
    const app = document.querySelector(".stApp");
    const room = document.querySelector("[data-testid=stMain]")?.offsetWidth || innerWidth;
    const narrow = document.body.classList.toggle("narrow", room < 820);
    const seen = { narrow, dark: getComputedStyle(app).colorScheme === "dark" };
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
# A container fills up after this runs, so it is scrolled to a moment later.
_REVEAL = """
export default function ({ data }) {
  const timer = setTimeout(() => {
    const box = document.querySelector(`.st-key-${data.key}`);
    if (!box || box.dataset.revealed === data.token) return;
    box.dataset.revealed = data.token;
    box.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }, 400);
  return () => clearTimeout(timer);
}
"""


def _seen() -> dict[str, bool]:
    reported = st.session_state.get("viewport", {}).get("seen")
    return reported or {"narrow": False, "dark": st.context.theme.type == "dark"}


def watch() -> None:
    st.components.v2.component("viewport", js=_WATCH)(key="viewport", data=_seen(), on_seen_change=lambda: None)


def reveal(key: str, token: object) -> None:
    """Scroll the container with this key into view, once for each new `token`."""
    st.components.v2.component("reveal", js=_REVEAL)(key=f"reveal-{key}", data={"key": key, "token": str(token)})


def is_narrow() -> bool:
    return _seen()["narrow"]


def is_dark() -> bool:
    return _seen()["dark"]
