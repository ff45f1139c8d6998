// A text box that offers what fits as it is typed in.

import { turns } from "../api.js";
import { fill, h } from "../dom.js";
import { plain } from "../words.js";

const PAUSE_MS = 90;
let boxes = 0;

/**
 * `find(text)` gives { rows, notes }, `option(row)` draws a row, and `onPick(row)` takes one.
 * Enter takes the first row, or with `isFree` the text itself. `onText` takes text for which no row is taken.
 * With `isEager`, the rows for no text are offered as soon as the box has the focus.
 */
export function combobox(attributes, { find, option, onPick, onText, isFree, isEager }) {
  const id = `options-${++boxes}`;
  const nextTurn = turns();
  let found = [];
  let active = -1;
  let finding = null;

  const input = h("input", {
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-controls": id,
    "aria-expanded": "false",
    maxlength: 200,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    oninput: () => (finding = look(input.value.trim())),
    onfocus: () => isEager && (finding = look("")),
    onblur: close,
    onkeydown,
    ...attributes,
  });
  const options = h("ul", { id, role: "listbox", "aria-label": "Suggestions" });
  const message = h("p", { role: "status" });
  const popup = h(
    ".popup",
    { hidden: true, onmousedown: (event) => event.preventDefault() },
    options,
    message,
  );

  async function look(text) {
    if (!text && !isEager) return close();
    const isLatest = nextTurn();
    activate(-1);
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (!isLatest()) return;
    const answer = await find(text).catch((error) => ({ rows: [], notes: [error.message] }));
    if (isLatest()) show(answer);
  }

  function show({ rows, notes = [] }) {
    const item = (row, at) =>
      h("li", { id: `${id}-${at}`, role: "option", onclick: () => pick(row) }, option(row));
    found = rows;
    fill(options, rows.map(item));
    fill(message, !rows.length && !isFree && plain(notes.join(" ")));
    options.hidden = !rows.length;
    popup.hidden = !rows.length && !message.textContent;
    input.ariaExpanded = String(rows.length > 0);
    activate(isFree || !rows.length ? -1 : 0);
    if (!popup.hidden) popup.scrollIntoView({ block: "nearest" });
  }

  function close() {
    nextTurn();
    show({ rows: [] });
  }

  function activate(at) {
    active = at;
    [...options.children].forEach((item, place) => (item.ariaSelected = String(place === active)));
    if (at >= 0) input.setAttribute("aria-activedescendant", `${id}-${at}`);
    else input.removeAttribute("aria-activedescendant");
  }

  function pick(row) {
    close();
    onPick(row);
  }

  async function onkeydown(event) {
    if (event.isComposing) return;
    if (["ArrowDown", "ArrowUp"].includes(event.key)) {
      event.preventDefault();
      if (!found.length) finding = look(input.value.trim());
      else
        activate(
          event.key === "ArrowUp" ? (active < 1 ? found.length : active) - 1 : (active + 1) % found.length,
        );
    } else if (event.key === "Enter") {
      event.preventDefault();
      if (!isFree) await finding; // a quick typist means the last words, not those on show
      if (active >= 0) return pick(found[active]);
      if (!onText) return;
      close();
      onText(input.value.trim());
    } else if (event.key === "Escape" && !popup.hidden) {
      event.preventDefault(); // or a dialog would close too
      close();
    }
  }

  return { input, element: h(".combobox", input, popup) };
}
