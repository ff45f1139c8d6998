// One film in the programme: its stars, its reasons, and what can be done with it.

import { markSeen } from "../changes.js";
import { button, fill, h } from "../dom.js";
import { called, person } from "../person.js";
import { path } from "./path.js";
import { forecast, rater } from "./stars.js";
import { factsOf, imdbLink, reasonsOf, titleOf } from "./titles.js";

export function card(film, { skip, moreLike }) {
  const id = film.movie_id;
  const { explained } = person; // the films whose paths are open, which outlast a new list
  const drawing = h(".drawing");
  const why = button(".outline.why", "Why?", () => explain(!explained.has(id)), { "data-key": "why" });
  const action = (key, label, run) =>
    button(".quiet", label, () => run(film), { "data-key": key, "data-once": true });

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
    h("header", h("h3", titleOf(film)), factsOf(film)),
    film.stars !== null && h(".verdict", forecast(film), film.stars_by_user && members(film.stars_by_user)),
    reasonsOf(film),
    h(
      ".actions",
      why,
      action("seen", "Seen it", markSeen),
      action("skip", "Not tonight", skip),
      action("like", "More like this", moreLike),
      h(".own", imdbLink(film), rater(film)),
    ),
    drawing,
  );
}

function members(stars) {
  const row = ([name, value]) => h("li", h("span", called(name)), h("b", `${value.toFixed(1)} ★`));
  return h("ul.members", { "aria-label": "Predicted stars for each of you" }, Object.entries(stars).map(row));
}
