// What stands above the list: the mood in words, two other kinds of list, and every wish in force.

import { get } from "../api.js";
import { button, fill, h } from "../dom.js";
import { filmOf } from "../films.js";
import { listed, swap, wish, wishesIn, worded } from "../wishes.js";
import { count } from "../words.js";
import { combobox } from "./combobox.js";

const NEW_YEARS = 3;

export function moodBox(follow) {
  const ask = (about) => wish({ about });
  const question = "What are you in the mood for?";
  const { input, element } = combobox(
    { "aria-label": question, placeholder: question, enterkeyhint: "search" },
    {
      find: (q) => get("search", { q, kind: "tag", n: 5 }),
      option: ({ name, movies }) => [h("span", name), h("small", count(movies, "film"))],
      onPick: ({ name }) => ask(name),
      onText: ask,
      isFree: true,
    },
  );
  follow(({ about }) => (input.value = about));
  return h(
    ".mood",
    element,
    button(".outline", "Go", () => ask(input.value.trim())),
  );
}

export function shortcuts({ models, first_year: first, last_year: last }, follow) {
  function toggle(label, title, name, value, instead) {
    const onclick = () => wish(wishesIn()[name] === value ? { [name]: "" } : { [name]: value, ...instead });
    const element = button(".chip", label, onclick, { title });
    follow((wishes) => (element.ariaPressed = String(wishes[name] === value)));
    return element;
  }

  const from = Math.min(last, new Date().getFullYear()) - NEW_YEARS + 1;
  return [
    models.includes("next") && toggle("Up next", "What follows the films that you saw last", "model", "next"),
    first && first < from && toggle("New films", `From ${from} on`, "from", String(from), { to: "" }),
  ];
}

/** Each wish as a chip that takes it away. They show while the panel of filters is closed, too. */
export function inForce(follow) {
  const chips = h(".chips.wishes");

  function chip([name, value]) {
    const text = h("span", name === "like" ? "More like that film" : worded(name, value));
    if (name === "like")
      filmOf(value).then(
        ({ title }) => fill(text, `More like ${title}`),
        () => {},
      );
    const label = [h("span.unseen", "Remove: "), text, h("span", { "aria-hidden": "true" }, " ×")];
    const attributes = { "data-key": "wish", "data-once": true };
    return h(
      "span",
      { "data-id": `${name} ${value}` },
      button(".chip", label, () => swap(name, value), attributes),
    );
  }

  follow((wishes) => {
    const all = listed(wishes);
    fill(chips, all.map(chip), all.length > 1 && h("a.quiet", { href: "#/" }, "Clear all"));
  });
  return chips;
}

/** The ways out of a list that failed: another value for the wish that was unclear, or none. */
export function waysOut({ given, candidates = [] }) {
  const [name, value] = listed(wishesIn()).find(([, value]) => value.trim() === given) ?? [];
  if (!name) return [];
  return [
    candidates
      .slice(0, 8)
      .map((each) => button(".outline", each.name, () => swap(name, value, each.argument))),
    button(".quiet", `Leave out ${value}`, () => swap(name, value)),
  ];
}
