// A strip of well-known films to rate. A frame keeps its film until that is rated or passed, and the next
// one follows from all the answers so far.

import { get, ref } from "../api.js";
import { button, h, select } from "../dom.js";
import { entryOf, onChange, person } from "../person.js";
import { live } from "./states.js";
import { rater } from "./stars.js";
import { filmLink } from "./titles.js";

const MOST = 1000; // films that the API takes

export function starters({ genres }, signal) {
  const strip = h(".strip");
  const size = matchMedia("(max-width: 46rem)").matches ? 2 : 4;
  const isOpen = (film) => film && !person.passed.has(film.movie_id) && !entryOf(film.movie_id);
  let frames = Array(size).fill(null);

  const genre = select({ "aria-label": "The genre of the films to rate" }, "Any genre", genres, () => {
    frames.fill(null);
    refresh();
  });

  function fetch() {
    const skip = [...person.passed].slice(-MOST).map(ref);
    return get("starters", { user: person.name, n: 2 * size, skip, genre: genre.value });
  }

  function render({ rows }) {
    const fresh = rows.filter(
      (film) => isOpen(film) && !frames.some((own) => own?.movie_id === film.movie_id),
    );
    frames = frames.map((film) => (isOpen(film) ? film : fresh.shift()));
    if (!frames.some(Boolean))
      return h("p.loading", "That was the last of them. The search finds any other.");
    return frames.filter(Boolean).map(frame);
  }

  function frame(film) {
    const pass = () => {
      person.passed.add(film.movie_id);
      refresh();
    };
    return h(
      ".frame",
      { "data-id": film.movie_id },
      h("span.year", film.year),
      h("h2", filmLink(film.movie_id, film.title)),
      rater(film),
      button(".quiet", "Not seen", pass, {
        "data-key": "pass",
        "data-once": true,
        "aria-label": `Not seen: ${film.title}`,
      }),
    );
  }

  const refresh = live(strip, fetch, render);
  onChange(refresh, signal);
  return [genres.length > 0 && genre, strip];
}
