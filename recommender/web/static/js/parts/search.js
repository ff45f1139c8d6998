// Finding a film as it is typed. One that is picked in the masthead waits under the box to be rated.

import { get } from "../api.js";
import { markSeen } from "../changes.js";
import { button, fill, h, isTyping } from "../dom.js";
import { entryOf, onSwitch } from "../person.js";
import { onMove } from "../place.js";
import { count } from "../words.js";
import { combobox } from "./combobox.js";
import { rater } from "./stars.js";
import { titleOf, yearOf } from "./titles.js";

export function filmBox(label, placeholder, onPick) {
  const find = (q) => get("search", { q, n: 8 });
  const box = combobox({ "aria-label": label, placeholder }, { find, option, onPick: pick });

  function pick(film) {
    box.input.value = "";
    onPick(film);
  }

  return box;
}

export function search() {
  const { input, element } = filmBox("Find a film", "Find a film you have seen…", pick);
  const picked = h(".picked", { onkeydown: ({ key }) => key === "Escape" && finish() });

  function pick(film) {
    const stars = rater(film, stored);
    const seen = button(".quiet", "Seen it", () => markSeen(film).then(stored), { "data-once": true });
    const close = button(".close", "×", finish, { "aria-label": "Close" });
    fill(picked, h("h2", titleOf(film)), stars, !entryOf(film.movie_id) && seen, close);
    stars.focus();

    function stored(isStored) {
      if (isStored && stars.isConnected) finish();
    }
  }

  function finish() {
    if (picked.contains(document.activeElement)) input.focus();
    fill(picked);
  }

  onMove(() => fill(picked));
  onSwitch(() => fill(picked));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || isTyping(event)) return;
    event.preventDefault();
    input.focus();
  });
  element.append(h("kbd", { "aria-hidden": "true" }, "/"));
  return [element, picked];
}

function option(film) {
  const entry = entryOf(film.movie_id);
  const own = entry && (entry.rating ? `you gave it ${entry.rating}` : "seen");
  const audience = film.ratings > 0 && count(film.ratings, "rating");
  return [h("span", film.title, yearOf(film)), h("small", own ?? film.matched ?? audience)];
}
