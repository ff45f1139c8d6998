// How a film is named and linked, wherever it appears.

import { query } from "../api.js";
import { h } from "../dom.js";
import { duration } from "../words.js";

export const filmLink = (id, text) => h("a", { href: `#/film${query({ id })}`, "data-key": "title" }, text);

export const yearOf = (film) => film.year && [" ", h("span.year", film.year)];

export const titleOf = (film) => [
  film.movie_id ? filmLink(film.movie_id, film.title) : film.title,
  yearOf(film),
];

export function factsOf({ genres, facts: { runtime, countries, language, certificate } }, isWhole) {
  const more = isWhole ? [countries.join(", "), language?.split("|")[0], certificate] : [];
  return h("p.genres", [...genres, runtime && duration(runtime), ...more].filter(Boolean).join(" · "));
}

export function imdbLink({ imdb_id: id, title }) {
  if (!id) return null;
  const href = `https://www.imdb.com/title/${encodeURIComponent(id)}/`;
  return h(
    "a.quiet",
    { href, target: "_blank", rel: "noreferrer", "aria-label": `${title} on IMDb` },
    "IMDb ↗",
  );
}

/** Each reason as a sentence, with the films that it names as links. */
export const reasonsOf = (film) =>
  h(
    "ul.reasons",
    film.paths.map((reason) => h("li", sentence(reason))),
  );

function sentence({ text, films, titles }) {
  const parts = ["."];
  let rest = text;
  for (let at = titles.length - 1; at >= 0; at--) {
    const start = rest.lastIndexOf(` ${titles[at]}`) + 1;
    if (!start) continue;
    parts.unshift(h("cite", filmLink(films[at], titles[at])), rest.slice(start + titles[at].length));
    rest = rest.slice(0, start);
  }
  return [rest, parts];
}
