// What is wished for tonight. The wishes live in the address, so a list can be bookmarked.

import { query } from "../api.js";
import { button, fill, form, h } from "../dom.js";
import { person } from "../person.js";

const LISTS = ["genre", "not_genre", "person", "with"];
const VALUES = ["from", "to", "variety", "discover"];

export const wishesIn = (address) =>
  Object.fromEntries([
    ...LISTS.map((name) => [name, address.getAll(name)]),
    ...VALUES.map((name) => [name, address.get(name) ?? ""]),
  ]);

/** The controls change `wishes` in place, and then call `onChange`. */
export function filters(wishes, overview, onChange) {
  const tally = h("span.tally");
  const clear = h("a.quiet", { href: "#/" }, "Clear all");
  clear.addEventListener("click", (event) => {
    event.preventDefault();
    set(wishesIn(new URLSearchParams()));
    fill(controls, build());
    summary.focus();
  });

  function set(changes) {
    Object.assign(wishes, changes);
    history.replaceState(null, "", `#/${query(wishes)}`);
    recount();
    onChange();
  }

  function recount() {
    const n = Object.values(wishes).flat().filter(Boolean).length;
    tally.textContent = n || "";
    clear.hidden = !n;
  }

  const others = overview.people.filter((name) => name !== person.name);
  const build = () => [
    genres(overview.genres, wishes, set),
    years(overview, wishes, set),
    overview.has_credits && names("person", "Director or actor", "A full name", [], wishes, set),
    slider("variety", "Variety", ["Closest fit", "A mixed bill"], wishes, set),
    slider("discover", "Discovery", ["Well known", "Seldom seen"], wishes, set),
    names("with", "Watch with", "A name or a user id", others, wishes, set),
  ];
  const summary = h("summary", "In the mood for", tally);
  const controls = h(".controls", build());
  recount();
  return h("details.filters", { open: matchMedia("(min-width: 60rem)").matches }, summary, controls, clear);
}

function genres(all, wishes, set) {
  const stateOf = (genre) =>
    wishes.genre.includes(genre) ? "wanted" : wishes.not_genre.includes(genre) ? "ruled out" : "";

  function chip(genre) {
    const element = button(".chip", genre, () => {
      const was = stateOf(genre);
      const next = (names, isIn) => (isIn ? [...names, genre] : names.filter((name) => name !== genre));
      set({ genre: next(wishes.genre, !was), not_genre: next(wishes.not_genre, was === "wanted") });
      mark();
    });
    const mark = () => {
      element.dataset.state = stateOf(genre);
      element.ariaLabel = stateOf(genre) ? `${genre}: ${stateOf(genre)}` : null;
    };
    mark();
    return element;
  }

  const hint = h("small", "Once to ask for it, twice to rule it out.");
  return all.length > 0 && h("fieldset", h("legend", "Genres"), h(".chips", all.map(chip)), hint);
}

function years({ first_year: first, last_year: last }, wishes, set) {
  const year = (name, label, placeholder) =>
    h("input", {
      "aria-label": label,
      inputmode: "numeric",
      pattern: "\\d{4}",
      title: "A year, such as 1994",
      maxlength: 4,
      placeholder,
      value: wishes[name],
      oninput: ({ target }) => target.checkValidity() && set({ [name]: target.value }),
    });
  const span = h(".row", year("from", "From year", first), "to", year("to", "To year", last));
  return first && h("fieldset", h("legend", "Years"), span);
}

function slider(name, label, ends, wishes, set) {
  const onchange = ({ target }) => set({ [name]: target.valueAsNumber || "" });
  const input = h("input", { type: "range", min: 0, max: 1, step: 0.1, value: wishes[name] || 0, onchange });
  return h(
    "div",
    h("label", label, input),
    h(
      ".ends",
      ends.map((end) => h("small", end)),
    ),
  );
}

/** Names that are typed, or picked from some `offered`. */
function names(name, label, placeholder, offered, wishes, set) {
  const chips = h(".chips");
  const input = h("input", { "aria-label": label, placeholder, maxlength: 100, autocomplete: "off" });
  const known = new Set([...offered, ...wishes[name]]);

  function toggle(text, isOn) {
    const rest = wishes[name].filter((other) => other !== text);
    set({ [name]: isOn ? [...rest, text] : rest });
    if (isOn) known.add(text);
    else if (!offered.includes(text)) known.delete(text);
    draw();
  }

  function chip(text) {
    const isOn = wishes[name].includes(text);
    const attributes = { "aria-pressed": String(isOn), "data-key": "chip" };
    return h(
      "span",
      { "data-id": text },
      button(".chip", text, () => toggle(text, !isOn), attributes),
    );
  }

  function add() {
    if (input.value.trim()) toggle(input.value.trim(), true);
    input.value = "";
  }

  const draw = () => fill(chips, [...known].map(chip));
  draw();
  return h("fieldset", h("legend", label), form(".row", add, input, h("button.outline", "Add")), chips);
}
