// One film: what it is about, what the person would make of it, and the films most like it.

import { get, query, unless } from "../api.js";
import { markSeen, remove } from "../changes.js";
import { button, h } from "../dom.js";
import { filmOf } from "../films.js";
import { path } from "../parts/path.js";
import { standing } from "../parts/standing.js";
import { forecast, rater } from "../parts/stars.js";
import { live } from "../parts/states.js";
import { factsOf, imdbLink, titleOf, yearOf } from "../parts/titles.js";
import { entryOf, onChange, person } from "../person.js";
import { address } from "../place.js";
import { count, label, listing, percent } from "../words.js";

const LISTED = 10; // films in tonight's list
const PERCEIVED = 6; // genres shown, besides any others that are listed

export function filmView({ signal }) {
  const id = address().parameters.get("id") ?? "";
  const body = h(".film");

  async function fetch() {
    const movie = { movie_id: id };
    const first = (answer) => answer?.rows[0];
    const [film, genres, similar, why] = await Promise.all([
      filmOf(id),
      unless([409], get("genres", movie)).then(first),
      get("similar", { ...movie, n: 8 }),
      person.isKnown && !entryOf(id)?.rating && get("why", { ...movie, user: person.name }).then(first),
    ]);
    return { film, genres, similar: similar.rows, why };
  }

  function render({ film, genres, similar, why }) {
    if (!signal.aborted) document.title = `${label(film)} · Reelgraph`;
    return [
      h("header", h("h1", film.title, yearOf(film)), factsOf(film, true), subject(film)),
      opinion(film, why),
      why && !entryOf(id) && explanation(why),
      h(".columns", likeIt(film, similar), genres && audience(genres)),
    ];
  }

  onChange(live(body, fetch, render), signal);
  return body;
}

/** Each name and tag leads to tonight's list for it. */
function subject({ directors, actors, facts: { plot, tags } }) {
  const link = (selector, wishes, text) => h(selector, { href: `#/${query(wishes)}` }, text);
  const people = (role, names) =>
    names.length > 0 &&
    h(
      "p.credits",
      `${role} `,
      names.map((person, at) => [at > 0 && ", ", link("a", { person }, person)]),
    );
  return [
    plot && h("p.plot", plot),
    people("Directed by", directors),
    people("With", actors),
    tags.length > 0 &&
      h(
        "ul.chips.tags",
        { "aria-label": "Tags" },
        tags.map((about) => h("li", link("a.chip", { about }, about))),
      ),
  ];
}

/** A film that has a rating has no `why`, and data of views alone predicts no stars. */
function opinion(film, why) {
  const entry = entryOf(film.movie_id);
  const own = entry?.rating
    ? `You gave it ${count(entry.rating, "star")}`
    : entry
      ? "Seen, not rated"
      : "Your rating";
  const [action, run] = entry ? ["Remove", () => remove(film)] : ["Seen it", () => markSeen(film)];
  return h(
    ".opinion",
    { "data-id": "opinion" },
    why?.stars > 0 && [
      h("div", h("h2.kicker", "Predicted"), forecast(why)),
      h("div", h("h2.kicker", "Chance you like it"), h("strong", percent(why.like_probability))),
    ],
    h("div", h("h2.kicker", own), rater(film)),
    h(".actions", button(".quiet", action, run, { "data-key": "seen", "data-once": true }), imdbLink(film)),
  );
}

function explanation(why) {
  const paths = why.paths.filter((reason) => reason.films.length);
  return h(
    "section",
    h("h2", why.rank && why.rank <= LISTED ? "Why this?" : "Why not this?"),
    standing(why),
    paths.length > 0 && path({ ...why, paths }),
  );
}

function likeIt({ movie_id: like }, films) {
  const item = (film) =>
    h(
      "li",
      h("h3", titleOf(film)),
      film.shared.length ? h("p.genres", `Also ${listing(film.shared)}`) : factsOf(film),
    );
  return h(
    "section",
    h("h2", "Films like it"),
    films.length ? h("ol.similar", films.map(item)) : h("p.note", "None yet."),
    h("a.outline", { href: `#/${query({ like })}` }, "More like this, for tonight"),
  );
}

function audience({ listed, probabilities }) {
  const shown = Object.entries(probabilities).filter(
    ([genre], at) => at < PERCEIVED || listed.includes(genre),
  );
  const item = ([genre, share]) =>
    h(
      listed.includes(genre) ? "li.listed" : "li",
      h("span", genre, " ", h("small", listed.includes(genre) ? "listed" : share >= 0.5 && "not listed")),
      h("small", percent(share)),
      h("span.bar", { "--share": share }),
    );
  const note = "How likely each genre is, judging only by its audience.";
  if (!shown.length) return null;
  return h("section", h("h2", "Listed and perceived"), h("p.note", note), h("ol.perceived", shown.map(item)));
}
