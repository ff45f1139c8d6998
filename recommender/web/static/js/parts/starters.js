// A strip of well-known films that divide people. A frame keeps its film until that is rated or passed.

import { get } from "../api.js";
import { button, h } from "../dom.js";
import { entryOf, onChange, person } from "../person.js";
import { live } from "./states.js";
import { rater } from "./stars.js";
import { filmLink } from "./titles.js";

const FRAMES = 4;
const MOST = 1000; // that the API gives
const passed = new Set();

export function starters(signal) {
  const strip = h(".strip");
  const isOpen = (film) => film && !passed.has(film.movie_id) && !entryOf(film.movie_id);
  let frames = Array(FRAMES).fill(null);

  const fetch = () => get("starters", { user: person.name, n: Math.min(passed.size + 2 * FRAMES, MOST) });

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
      passed.add(film.movie_id);
      refresh();
    };
    return h(
      ".frame",
      { "data-id": film.movie_id },
      h("span.year", film.year),
      h("h3", filmLink(film.movie_id, film.title)),
      rater(film),
      button(".quiet", "Not seen", pass, { "data-key": "pass", "aria-label": `Not seen: ${film.title}` }),
    );
  }

  const refresh = live(strip, fetch, render);
  onChange(refresh, signal);
  return strip;
}
