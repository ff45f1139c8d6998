// One film in the programme: its stars, its reasons, and what can be done with it.

import { called } from "../company.js";
import { button, fill, h } from "../dom.js";
import { markSeen } from "../person.js";
import { path } from "./path.js";
import { forecast, rater } from "./stars.js";
import { genresOf, imdbLink, reasonsOf, titleOf } from "./titles.js";

/** `explained` holds the ids of the films whose paths are open, so that they outlast a new list. */
export function card(film, { explained, skip }) {
  const id = film.movie_id;
  const drawing = h(".drawing");
  const why = button(".outline.why", "Why?", () => explain(!explained.has(id)), { "data-key": "why" });

  function explain(isOpen) {
    explained[isOpen ? "add" : "delete"](id);
    why.ariaExpanded = String(isOpen);
    fill(drawing, isOpen && path(film));
  }

  explain(explained.has(id));
  return h(
    "article.card",
    { "data-id": id, "aria-label": film.title },
    h("span.rank", { "aria-hidden": "true" }, film.rank),
    h("header", h("h3", titleOf(film)), genresOf(film)),
    film.stars !== null && h(".verdict", forecast(film), film.stars_by_user && members(film.stars_by_user)),
    reasonsOf(film),
    h(
      ".actions",
      why,
      button(".quiet", "Seen it", () => markSeen(film), { "data-key": "seen" }),
      button(".quiet", "Not tonight", () => skip(film), { "data-key": "skip" }),
      imdbLink(film),
      h(".own", h("small", { "aria-hidden": "true" }, "Rate"), rater(film)),
    ),
    drawing,
  );
}

function members(stars) {
  const row = ([name, value]) => h("li", h("span", called(name)), h("b", `${value.toFixed(1)} ★`));
  return h("ul.members", { "aria-label": "Predicted stars for each of you" }, Object.entries(stars).map(row));
}
