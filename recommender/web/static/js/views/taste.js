// What a person's ratings say about them: their favourites, and their place on each trait.

import { get, query, unless } from "../api.js";
import { h } from "../dom.js";
import { empty, live } from "../parts/states.js";
import { onChange, person } from "../person.js";
import { count, listing, notesOf } from "../words.js";

const KINDS = [
  { kind: "director", heading: "Directors", filter: "person" },
  { kind: "actor", heading: "Actors", filter: "person" },
  { kind: "genre", heading: "Genres", filter: "genre" },
];

export function tasteView({ signal }) {
  const body = h("div");
  const fetch = async () => person.isKnown && unless([404], get("taste", { user: person.name }));
  onChange(live(body, fetch, render), signal);
  return [h("h1", "Your taste"), body];
}

function render(answer) {
  if (!answer) {
    const start = h("a.outline", { href: "#/" }, "Rate some films");
    return empty(
      "Nothing to go on yet",
      "After a few ratings, your favourites and leanings appear here.",
      h(".ways", start),
    );
  }
  const of = (kind) => answer.rows.filter((row) => row.kind === kind);
  const columns = KINDS.filter(({ kind }) => of(kind).length).map(({ kind, heading, filter }) =>
    h(
      "section",
      h("h2.kicker", heading),
      h(
        "ol",
        of(kind).map((row) => favourite(row, filter, Math.max(...of(kind).map(({ liked }) => liked)))),
      ),
    ),
  );
  return [
    h("p.lede", columns.length ? "Who and what turn up most in the films you liked." : "No favourites yet."),
    h(".favourites", columns),
    notesOf(answer.notes),
    of("trait").length > 0 && [
      h("h2", "Where you stand"),
      h("p.lede", "Each line is a way in which audiences differ. Its middle is the average viewer."),
      h("ol.traits", of("trait").map(trait)),
    ],
  ];
}

/** Bars compare with the longest: of a thousand films, even a favourite has few. */
function favourite({ name, liked, films }, filter, most) {
  return h(
    "li",
    h("a", { href: `#/${query({ [filter]: name })}`, title: `Tonight’s list, with ${name}` }, name),
    h("small", count(liked, "film")),
    h("span.bar", { "--share": liked / most }),
    h("cite", films.join(" · ")),
  );
}

function trait({ place, left, right }) {
  const leaning = `You lean ${Math.abs(place) < 0.4 ? "a little" : "well"} towards ${listing(place < 0 ? left : right)}`;
  const end = (titles) =>
    h(
      "p",
      titles.map((title) => h("cite", title)),
    );
  const text = Math.abs(place) < 0.1 ? "You are near the middle" : leaning;
  return h(
    "li",
    end(left),
    h(".line", { role: "img", "aria-label": text, "--place": place }, h("span.lean"), h("span.you", "You")),
    end(right),
  );
}
