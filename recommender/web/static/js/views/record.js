// A person's own rows, the latest first, to check, change or remove.

import { get, query } from "../api.js";
import { remove } from "../changes.js";
import { button, fill, h } from "../dom.js";
import { lastImport } from "../parts/import.js";
import { matchOf, matching } from "../parts/matching.js";
import { importButton } from "../parts/picking.js";
import { rater } from "../parts/stars.js";
import { empty, goOnAt, live } from "../parts/states.js";
import { titleOf } from "../parts/titles.js";
import { ownership } from "../parts/who.js";
import { named, onChange, person } from "../person.js";
import { address, onMove, recalled, remember } from "../place.js";
import { count, label, number, opinion } from "../words.js";

const PAGE = 50;
const PAUSE_MS = 150;
const KINDS = { "": "All", doubtful: "To check", unmatched: "Unmatched" };

export function recordView({ signal }) {
  const [summary, tools, kinds, list] = [h("p.lede"), h(".tools"), h(".chips.kinds"), h(".record")];
  const more = button(".outline", "More films", grow, { hidden: true, "data-once": true });
  const sieve = h("input", {
    type: "search",
    "aria-label": "Search your films",
    placeholder: "Search your films",
    maxlength: 200,
    oninput: () => {
      clearTimeout(pause);
      pause = setTimeout(search, PAUSE_MS);
    },
  });
  const places = new Map(); // a row keeps its place while the view is open, even when it is rated again
  const only = () => address().parameters.get("only") ?? "";
  const isOfKind = (row, kind) => !kind || row.standing === kind;
  let pause, n;

  function recall() {
    n = recalled().n ?? PAGE;
    remember({ q: (sieve.value = recalled().q ?? sieve.value) });
  }

  function search() {
    if (signal.aborted) return;
    remember({ q: sieve.value, n: (n = PAGE) });
    refresh();
  }

  async function grow() {
    remember({ n: (n += PAGE) });
    await refresh();
    goOnAt(list.children[n - PAGE]);
  }

  async function fetch() {
    const q = sieve.value.trim();
    describe();
    return q && person.isKnown ? (await get("record", { user: person.name, q })).rows : person.record;
  }

  function describe() {
    const { record } = person;
    const rated = record.filter((row) => row.rating).length;
    const kind = ([name, text]) => {
      const tally = h("b", number(record.filter((row) => isOfKind(row, name)).length));
      const attributes = {
        href: `#/films${query({ only: name })}`,
        "aria-current": name === only() && "true",
      };
      return h(
        "span",
        { "data-id": text },
        h("a.chip", { ...attributes, "data-key": "kind" }, text, " ", tally),
      );
    };
    summary.textContent = `${count(record.length, "film")} for ${named(person.name)}, ${number(rated)} with a rating.`;
    summary.hidden = sieve.hidden = kinds.hidden = owned.hidden = !record.length;
    fill(kinds, Object.entries(KINDS).map(kind));
    fill(last, lastImport());
  }

  function render(found) {
    for (const { row } of person.record.toReversed()) if (!places.has(row)) places.set(row, places.size);
    const rows = found
      .filter((row) => isOfKind(row, only()))
      .sort((a, b) => places.get(b.row) - places.get(a.row));
    more.hidden = rows.length <= n;
    return rows.length ? rows.slice(0, n).map(item) : nothing(sieve.value.trim(), only());
  }

  const [owned, last] = [h("span", ownership()), h("span")];
  tools.append(importButton(), last, owned);
  recall();
  const refresh = live(list, fetch, render);
  onChange(refresh, signal);
  onMove(() => (recall(), refresh()), signal);
  return [h("h1", "Your films"), summary, tools, h(".sieve", sieve, kinds), list, h(".foot", more)];
}

function item(row) {
  return h(
    "article",
    { "data-id": row.row, "aria-label": label(row) },
    h("header", h("h2", titleOf(row)), matchOf(row)),
    h("small", opinion(row.rating)),
    row.movie_id && !row.outranked && rater(row),
    matching(row),
    button(".quiet", "Remove", () => remove(row), {
      "data-key": "remove",
      "data-once": true,
      "aria-label": `Remove ${label(row)}`,
    }),
  );
}

function nothing(words, kind) {
  if (!person.isKnown)
    return empty("No films yet", "Search for one above, or drop an export anywhere on this page.");
  if (words) return empty("No such title", "None of these rows has those words in its name.");
  return empty(
    "Nothing to do here",
    kind === "doubtful" ? "No row is in doubt." : "No row is without its film.",
  );
}
