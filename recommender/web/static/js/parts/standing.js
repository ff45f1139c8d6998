// "Why not this?": where one film stands in a list, and what raises and lowers it.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { called, onChange } from "../person.js";
import { onMove, recalled, remember } from "../place.js";
import { members, optionsFor, wishesIn } from "../wishes.js";
import { number } from "../words.js";
import { filmBox } from "./search.js";
import { live } from "./states.js";
import { reasonsOf, titleOf } from "./titles.js";

export function standing(why) {
  const { rank, out_of: films, against, user } = why;
  const whose = user && called(user) !== "you" ? `the list for ${called(user)}` : "your list";
  const lower = against.map((text) => h("li", `${text}.`));
  return h(
    ".standing",
    h("p.rank", rank ? `Number ${number(rank)} of ${number(films)} in ${whose}.` : `Not in ${whose}.`),
    why.paths.length > 0 && h("div", h("p.kicker", "For it"), reasonsOf(why)),
    lower.length > 0 && h("div", h("p.kicker", "Against it"), h("ul.reasons", lower)),
  );
}

/** A box to ask about any film, under tonight's wishes. A group gets an answer for each member. */
export function whyNot(signal) {
  const place = h("div", { "aria-live": "polite" });
  let refresh = null;

  function ask({ movie_id, title, year }) {
    remember({ whyNot: { movie_id, title, year } });
    show(recalled().whyNot);
    addEventListener("settled", () => place.scrollIntoView({ block: "nearest" }), { once: true });
  }

  function show(film) {
    const answer = h("div");
    const why = (user) =>
      get("why", { ...optionsFor(wishesIn()), user, movie_id: film.movie_id, or_popular: true });
    const render = (answers) => answers.map(({ rows }) => standing(rows[0]));
    fill(place, h("h3", titleOf(film)), answer);
    refresh = live(answer, () => Promise.all(members(wishesIn()).map(why)), render);
  }

  if (recalled().whyNot) show(recalled().whyNot);
  onChange(() => refresh?.(), signal);
  onMove(() => refresh?.(), signal);
  const { element } = filmBox("Why not this film?", "A film that you expected…", ask);
  return h("section.why-not", h("h2", "Why not this?"), element, place);
}
