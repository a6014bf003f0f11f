// A title or note is sent when its field loses the focus, and the server then replaces every download. A click that
// takes the focus away would race with that, so it is held until the server has what was typed.
const state = { fields: "", saved: [], edited: new WeakSet(), held: null };

const hasUnsent = () =>
  [...document.querySelectorAll(state.fields)].some((field, i) => state.edited.has(field) && field.value !== state.saved[i]);
const toHold = (event) => hasUnsent() && event.target.closest(".stDownloadButton button");

const listeners = {
  input: (event) => state.edited.add(event.target),
  // The field keeps the focus until the click, or a new note could move the button from under the pointer.
  mousedown: (event) => toHold(event) && event.preventDefault(),
  click(event) {
    state.held = toHold(event);
    if (!state.held) return;
    event.stopPropagation();
    state.held.focus();
  },
};

export default function ({ data }) {
  state.fields = `.st-key-${data.container} :is(input, textarea)`;
  state.saved = data.values;
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, true);
  if (state.held && !hasUnsent()) state.held.click();
}
