// Which film a row of the record means, and how to confirm or correct that.

import { match } from "../changes.js";
import { button, dialog, h } from "../dom.js";
import { label } from "../words.js";
import { filmBox } from "./search.js";
import { filmLink } from "./titles.js";

/** Nothing, for a row that is its film's very title and year. */
export function matchOf(row) {
  const film = row.film && filmLink(row.movie_id ?? row.likely_id, row.film);
  if (row.standing === "doubtful")
    return h("p.match.doubt", row.movie_id ? "Taken as " : "Unmatched, but may be ", film, `: ${row.doubt}.`);
  if (!film) return h("p.match", "Unmatched, so no list goes by it.");
  if (row.outranked) return h("p.match", "Matched to ", film, ", for which another row counts.");
  return row.film !== label(row) && h("p.match", "Matched to ", film, ".");
}

export function matching(row) {
  const name = label(row);
  const answer = (key, text, description, run) =>
    button(key === "find" ? ".quiet" : ".chip", text, run, {
      "aria-label": `${text}: ${description}`,
      "data-key": "match",
      "data-once": true,
    });
  return h(
    ".matching",
    row.standing === "doubtful" && [
      answer("yes", "Yes", `${name} is ${row.film}`, () =>
        match(row, row.movie_id ?? row.likely_id, row.film),
      ),
      answer("no", "No", `${name} is not ${row.film}`, () => match(row)),
    ],
    answer("find", row.film ? "Another film" : "Find its film", name, () => askForFilm(row)),
  );
}

function askForFilm(row) {
  const settle = (...film) => {
    box.close();
    match(row, ...film);
  };
  const { input, element } = filmBox("The right film", "A title", (film) =>
    settle(film.movie_id, label(film)),
  );
  const box = dialog(
    `Which film is ${label(row)}?`,
    h(".finder", element),
    h(
      ".done",
      row.film && button(".quiet", `It is not ${row.film}`, () => settle()),
      button(".outline", "Cancel", () => box.close()),
    ),
  );
  input.value = row.title;
  input.select();
  input.dispatchEvent(new Event("input"));
}
