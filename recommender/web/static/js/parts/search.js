// Search as you type. A film that is picked waits under the box to be rated.

import { get, turns } from "../api.js";
import { button, fill, h, isTyping } from "../dom.js";
import { entryOf, markSeen } from "../person.js";
import { count, prose } from "../words.js";
import { rater } from "./stars.js";
import { titleOf, yearOf } from "./titles.js";

const PAUSE_MS = 90;

export function search() {
  const nextTurn = turns();
  let found = [];
  let active = 0;
  let searching = null;

  const input = h("input", {
    role: "combobox",
    "aria-label": "Find a film",
    "aria-autocomplete": "list",
    "aria-controls": "found",
    "aria-expanded": "false",
    placeholder: "Find a film you have seen…",
    maxlength: 200,
    autocomplete: "off",
    spellcheck: "false",
    oninput: () => (searching = look()),
    onblur: close,
    onkeydown,
  });
  const options = h("ul", { id: "found", role: "listbox", "aria-label": "Films" });
  const message = h("p", { role: "status" });
  const popup = h(
    ".popup",
    { hidden: true, onmousedown: (event) => event.preventDefault() },
    options,
    message,
  );
  const picked = h(".picked", { onkeydown: ({ key }) => key === "Escape" && finish() });

  async function look() {
    const q = input.value.trim();
    if (!q) return close();
    const isLatest = nextTurn();
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (!isLatest()) return;
    const answer = await get("search", { q, n: 8 }).catch((error) => ({ rows: [], notes: [error.message] }));
    if (isLatest()) show(answer);
  }

  function show({ rows, notes }) {
    found = rows;
    fill(
      options,
      rows.map((film, at) => option(film, at, () => pick(film))),
    );
    fill(message, notes.map(prose));
    popup.hidden = !rows.length && !notes.length;
    input.ariaExpanded = String(rows.length > 0);
    activate(0);
  }

  function close() {
    nextTurn();
    show({ rows: [], notes: [] });
  }

  function activate(at) {
    active = (at + found.length) % found.length;
    [...options.children].forEach((item, place) => (item.ariaSelected = String(place === active)));
    if (found.length) input.setAttribute("aria-activedescendant", `found-${active}`);
    else input.removeAttribute("aria-activedescendant");
  }

  async function onkeydown(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (found.length) activate(active + step);
      else searching = look();
    } else if (event.key === "Enter") {
      event.preventDefault();
      await searching; // a quick typist means the last words, not those on show
      if (found.length) pick(found[active]);
    } else if (event.key === "Escape") {
      if (popup.hidden) input.value = "";
      close();
    }
  }

  function pick(film) {
    input.value = "";
    fill(
      picked,
      h("h2", titleOf(film)),
      rater(film, finish),
      !entryOf(film.movie_id) && button(".quiet", "Seen it", () => markSeen(film).then(finish)),
      button(".close", "×", finish, { "aria-label": "Close" }),
    );
    picked.querySelector("[tabindex='0']").focus();
  }

  function finish() {
    if (picked.contains(document.activeElement)) input.focus();
    fill(picked);
  }

  addEventListener("hashchange", () => fill(picked));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || isTyping(event)) return;
    event.preventDefault();
    input.focus();
  });
  return [h(".combobox", input, h("kbd", { "aria-hidden": "true" }, "/"), popup), picked];
}

function option(film, at, onclick) {
  const entry = entryOf(film.movie_id);
  const own = entry && (entry.rating ? `you gave it ${entry.rating}` : "seen");
  return h(
    "li",
    { id: `found-${at}`, role: "option", onclick },
    h("span", film.title, yearOf(film)),
    h("small", own ?? count(film.ratings, "rating")),
  );
}
