// The panel of filters. Each control changes the address, and `follow` has it show what the address says.

import { get } from "../api.js";
import { button, fill, h, select } from "../dom.js";
import { isYou } from "../person.js";
import { RUNTIMES, members, wish, wishesIn } from "../wishes.js";
import { count } from "../words.js";
import { combobox } from "./combobox.js";
import { nameBox } from "./who.js";

/** `follow(show)` calls `show` with the wishes, now and whenever they change. */
export function filters(overview, follow) {
  const { countries, languages } = overview;
  return h(
    ".controls",
    overview.genres.length > 0 && genres(overview.genres, follow),
    overview.first_year && years(overview, follow),
    overview.has_credits && maker(),
    overview.has_runtimes && choice("runtime", "Length", "Any length", RUNTIMES, follow),
    countries.length > 0 && choice("country", "Country", "Any country", countries, follow),
    languages.length > 0 && choice("language", "Language", "Any language", languages, follow),
    slider("variety", "Variety", ["Closest fit", "A mixed bill"], follow),
    slider("discover", "Discovery", ["Well known", "Seldom seen"], follow),
    company(),
  );
}

function genres(all, follow) {
  const stateOf = (genre, wishes) =>
    wishes.genre.includes(genre) ? "wanted" : wishes.not_genre.includes(genre) ? "ruled out" : "";

  function chip(genre) {
    const element = button(".chip", genre, () => {
      const wishes = wishesIn();
      const was = stateOf(genre, wishes);
      const next = (names, isIn) => (isIn ? [...names, genre] : names.filter((name) => name !== genre));
      wish({ genre: next(wishes.genre, !was), not_genre: next(wishes.not_genre, was === "wanted") });
    });
    follow((wishes) => {
      const state = (element.dataset.state = stateOf(genre, wishes));
      element.ariaLabel = state ? `${genre}: ${state}` : null;
    });
    return element;
  }

  const hint = h("small", "Once to ask for it, twice to rule it out.");
  return h("fieldset", h("legend", "Genres"), h(".chips", all.map(chip)), hint);
}

function years({ first_year: first, last_year: last }, follow) {
  const fault = h("p.fault", { role: "alert" });
  const box = (label, placeholder) =>
    h("input", { "aria-label": label, placeholder, maxlength: 11, onchange });
  const [from, to] = [box("From year", first), box("To year", last)];
  let shown = null;

  function onchange({ target }) {
    const [start, end] = [from, to].map((input) => yearsIn(input.value));
    if (!start || !end) return fill(fault, "Give a year or a decade, such as 1994 or 90s.");
    const span = { from: start[0], to: target === from && start[0] !== start[1] ? start[1] : end[1] };
    if (span.to && span.from > span.to) return fill(fault, `${span.from} is after ${span.to}.`);
    show(span);
    wish(span);
  }

  function show(wishes) {
    [from.value, to.value] = shown = [wishes.from, wishes.to];
    fill(fault);
  }

  // Only other years are shown, or what is being typed in the second box would be lost.
  follow((wishes) => String(shown) === String([wishes.from, wishes.to]) || show(wishes));
  return h("fieldset", h("legend", "Years"), h(".row", from, "to", to), fault);
}

/** The first and last year of "1994", "94", "1990s", "’90s" or "90-95"; or null. */
function yearsIn(text) {
  if (!text.trim()) return ["", ""];
  const [, year, decade, until] =
    text.trim().match(/^['’]?(\d\d|\d{4})(?:(['’]?s)| ?[-–] ?(\d\d|\d{4}))?$/i) ?? [];
  if (!year) return null;
  const whole = (digits) => {
    if (digits.length === 4) return Number(digits);
    return Number(digits) + (2000 + Number(digits) > new Date().getFullYear() ? 1900 : 2000);
  };
  return [whole(year), until ? whole(until) : whole(year) + (decade ? 9 : 0)];
}

function choice(name, label, any, options, follow) {
  const element = select({ id: name }, any, options, () => wish({ [name]: element.value }));
  follow((wishes) => (element.value = [wishes[name]].flat()[0] ?? ""));
  return field(name, label, element);
}

function slider(name, label, ends, follow) {
  const onchange = () => wish({ [name]: input.valueAsNumber || "" });
  const input = h("input", { id: name, type: "range", min: 0, max: 1, step: 0.1, onchange });
  follow((wishes) => (input.value = wishes[name] || 0));
  return field(name, label, input, h(".ends", h("small", ends[0]), h("small", ends[1])));
}

function maker() {
  async function find(q) {
    const { rows, notes } = await get("search", { q, kind: "person", n: 12 });
    const isFirst = (row, at) => rows.findIndex(({ name }) => name === row.name) === at;
    return { rows: rows.filter(isFirst).slice(0, 6), notes };
  }

  function add(name) {
    input.value = "";
    if (name) wish({ person: [...new Set([...wishesIn().person, name])] });
  }

  const option = ({ name, kind, movies }) => [
    h("span", name),
    h("small", `${kind}, ${count(movies, "film")}`),
  ];
  const { input, element } = combobox(
    { id: "maker", placeholder: "A name", maxlength: 100 },
    { find, option, onPick: ({ name }) => add(name), onText: add },
  );
  return field("maker", "Director or actor", element);
}

function company() {
  const isOffered = (name) => !isYou(name) && !wishesIn().with.includes(name);
  const { input, element } = nameBox(
    { id: "company", placeholder: "A name or a user id" },
    isOffered,
    (name) => {
      input.value = "";
      if (name) wish({ with: [...new Set([...members(wishesIn()), name])] });
    },
  );
  return field("company", "Watch with", element);
}

const field = (id, label, ...control) => h("div", h("label", { for: id }, label), control);
