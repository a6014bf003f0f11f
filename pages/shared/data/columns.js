// The body of the table of columns. Ordinary lists, unlike a canvas grid, suit a keyboard and a screen reader.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function emptyRow(name, options) {
  const lists = Object.entries(options).map(([what, values]) => {
    const list = make("select", { name: what, ariaLabel: `The ${what} of ${name}` });
    list.append(...values.map(value => new Option(value)));
    return make("td", {}, list);
  });
  const row = make("tr", {}, make("th", { scope: "row", title: name }, name), ...lists);
  row.insertAdjacentHTML("beforeend", `<td></td><td class="number"></td>
    <td><svg viewBox="0 0 16 100" preserveAspectRatio="none" aria-hidden="true"><path/></svg></td><td></td>`);
  return row;
}

function fill(row, column) {
  const [, type, role, why, missing, bars, values] = row.cells;
  type.firstChild.value = column.type;
  role.firstChild.value = column.role;
  why.textContent = column.why;
  missing.textContent = column.missing;
  values.textContent = column.values;
  const most = Math.max(...column.bars);
  bars.querySelector("path").setAttribute("d", column.bars.map((n, x) => `M${x} 100v${(-100 * n) / most}h.8V100z`).join(""));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const body = parentElement.querySelector("tbody");
  const names = JSON.stringify([data.options, data.columns.map(({ column }) => column)]);
  if (body.names !== names) {  // otherwise the rows stay, and with them the focus
    body.replaceChildren(...data.columns.map(({ column }) => emptyRow(column, data.options)));
    body.names = names;
  }
  data.columns.forEach((column, place) => fill(body.rows[place], column));
  body.querySelectorAll("[name=role]").forEach(list => (list.disabled = data.fixed));
  body.onchange = ({ target }) => {
    const { column } = data.columns[target.closest("tr").sectionRowIndex];
    setTriggerValue("edit", { column, what: target.name, value: target.value });
  };
  // On a closed list each arrow key would be a change, and on its way down a feature would become the target.
  body.onkeydown = event => {
    if (/^(Arrow.*|Page.*|Home|End|\w)$/.test(event.key) && event.target.showPicker && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      event.target.showPicker();
    }
  };
}
