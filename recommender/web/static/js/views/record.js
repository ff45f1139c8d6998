// A person's own films, the latest first, to change or remove.

import { button, fill, h } from "../dom.js";
import { importButton } from "../parts/import.js";
import { rater } from "../parts/stars.js";
import { empty } from "../parts/states.js";
import { titleOf } from "../parts/titles.js";
import { onChange, person, remove } from "../person.js";
import { count, label } from "../words.js";

const PAGE = 50;

export function recordView({ signal }) {
  const summary = h("p.lede");
  const sieve = h("input", {
    type: "search",
    "aria-label": "Filter your films",
    placeholder: "Filter",
    oninput: draw,
  });
  const list = h(".record");
  const more = button(".outline", "More films", () => {
    n += PAGE;
    draw();
  });
  const places = new Map(); // a film keeps its place while the view is open, even when it is rated again
  let n = PAGE;

  function draw() {
    const { record } = person;
    for (const entry of record) if (!places.has(keyOf(entry))) places.set(keyOf(entry), places.size);
    const words = sieve.value.trim().toLowerCase();
    const entries = record
      .filter((entry) => label(entry).toLowerCase().includes(words))
      .sort((a, b) => places.get(keyOf(b)) - places.get(keyOf(a)));
    const rated = record.filter((entry) => entry.rating).length;
    summary.textContent = `${count(record.length, "film")}, ${rated.toLocaleString("en")} with a rating.`;
    summary.hidden = sieve.hidden = !record.length;
    more.hidden = entries.length <= n;
    fill(list, entries.length ? entries.slice(0, n).map(row) : nothing());
  }

  draw();
  onChange(draw, signal);
  return [h("h1", "Your films"), summary, h(".tools", sieve, importButton()), list, h(".foot", more)];
}

const keyOf = (entry) => entry.movie_id ?? label(entry);

function row(entry) {
  const stars = entry.rating ? count(entry.rating, "star") : "seen";
  return h(
    "article",
    { "data-id": keyOf(entry), "aria-label": entry.title },
    h("h3", titleOf(entry)),
    h("small", entry.movie_id ? stars : `${stars}, unmatched`),
    entry.movie_id && rater(entry),
    button(".quiet", "Remove", () => remove(entry), {
      "data-key": "remove",
      "aria-label": `Remove ${entry.title}`,
    }),
  );
}

function nothing() {
  if (person.record.length) return empty("No such title", "None of your films has those words in its name.");
  if (person.inData)
    return empty("A user of the loaded data", "Their ratings are part of it, and are not listed here.");
  return empty("No films yet", "Search for one above, or drop an export anywhere on this page.");
}
