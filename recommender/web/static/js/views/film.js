// One film: what the person would make of it, how its audience sees it, and the films most like it.

import { get, ref, unless } from "../api.js";
import { attributed } from "../company.js";
import { button, h } from "../dom.js";
import { path } from "../parts/path.js";
import { forecast, rater } from "../parts/stars.js";
import { live } from "../parts/states.js";
import { genresOf, imdbLink, reasonsOf, titleOf, yearOf } from "../parts/titles.js";
import { entryOf, markSeen, onChange, person, remove } from "../person.js";
import { count, label, listing, percent } from "../words.js";

const PERCEIVED = 6; // genres shown, besides any others that are listed

export function filmView({ address, signal }) {
  const movie = ref(address.get("id") ?? "");
  const body = h(".film");

  async function fetch() {
    const user = person.name;
    const first = (answer) => answer?.rows[0];
    const [plain, genres, similar, prediction, suggested] = await Promise.all([
      get("recommend", { among: movie, model: "popular" }).then(first), // a list of one, for its IMDb id
      unless([409], get("genres", { movie })).then(first),
      get("similar", { movie, n: 8 }),
      person.isKnown && unless([409], get("predict", { user, movie })).then(first),
      person.isKnown && get("recommend", { user, among: movie }).then(first),
    ]);
    const film = { title: "An unlisted film", genres: genres?.listed ?? [], ...genres, ...plain };
    return {
      film,
      genres,
      similar: similar.rows,
      prediction,
      suggested: suggested && attributed(suggested, [user]),
    };
  }

  function render({ film, genres, similar, prediction, suggested }) {
    if (!signal.aborted) document.title = `${label(film)} · Reelgraph`;
    return [
      h("header", h("h1", film.title, yearOf(film)), genresOf(film)),
      opinion(film, prediction),
      suggested && h("section", h("h2.kicker", "From you to here"), reasonsOf(suggested), path(suggested)),
      h(".columns", likeIt(similar), genres && audience(genres)),
    ];
  }

  onChange(live(body, fetch, render), signal);
  return body;
}

function opinion(film, prediction) {
  const entry = entryOf(film.movie_id);
  const own = entry?.rating
    ? `You gave it ${count(entry.rating, "star")}`
    : entry
      ? "Seen, not rated"
      : "Your rating";
  const hasStars = film.stars !== null; // data of views alone predicts none
  const [action, run] = entry ? ["Remove", () => remove(entry)] : ["Seen it", () => markSeen(film)];
  return h(
    ".opinion",
    { "data-id": "opinion" },
    hasStars &&
      h(
        "div",
        h("h2.kicker", "Predicted"),
        prediction ? forecast(prediction) : h("p.note", "Rate any film to see."),
      ),
    prediction &&
      h("div", h("h2.kicker", "Chance you like it"), h("strong", percent(prediction.like_probability))),
    h("div", h("h2.kicker", own), rater(film)),
    h(".actions", button(".quiet", action, run, { "data-key": "seen" }), imdbLink(film)),
  );
}

function likeIt(films) {
  const item = (film) =>
    h(
      "li",
      h("h3", titleOf(film)),
      film.shared.length ? h("p.genres", `Also ${listing(film.shared)}`) : genresOf(film),
    );
  return h(
    "section",
    h("h2", "Films like it"),
    films.length ? h("ol.similar", films.map(item)) : h("p.note", "None yet."),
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
  const note = shown.length
    ? "How likely each genre is, judging only by its audience."
    : "Too few people have rated it to tell.";
  return h("section", h("h2", "Listed and perceived"), h("p.note", note), h("ol.perceived", shown.map(item)));
}
