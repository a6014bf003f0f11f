// The session storage belongs to this tab alone, and outlives a reload.
const TOKEN = "foldwise visit";

// Streamlit adds a step to the history whenever the address changes, even when it only completes it after a change
// of page. Back would then seem to do nothing, so only the first change after something the user did is a step.
function oneStepPerAction() {
  if (history.isThinned) return;
  history.isThinned = true;
  const push = history.pushState.bind(history);
  let acted = false;
  for (const type of ["pointerdown", "keydown", "change", "drop"]) addEventListener(type, () => (acted = true), true);
  addEventListener("popstate", () => (acted = false));
  history.pushState = (...step) => {
    acted ? push(...step) : history.replaceState(...step);
    acted = false;
  };
}

export default function ({ data, setStateValue }) {
  oneStepPerAction();
  try {
    const earlier = sessionStorage.getItem(TOKEN);
    if (earlier && earlier !== data.token && earlier !== data.answered) setStateValue("earlier", earlier);
    else sessionStorage.setItem(TOKEN, data.token);
  } catch {
    // The browser forbids storage, so a reload starts afresh.
  }
}
