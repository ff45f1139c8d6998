// Stars to read, and stars to give.

import { button, h } from "../dom.js";
import { entryOf, rate } from "../person.js";
import { count } from "../words.js";

const HALVES = Array.from({ length: 10 }, (_, at) => (at + 1) / 2);
const STEPS = { ArrowLeft: -0.5, ArrowDown: -0.5, ArrowRight: 0.5, ArrowUp: 0.5, Home: -5, End: 5 };

const stars = (value) => h("span.stars", { "aria-hidden": "true", "--stars": value });
const brief = (value) => Number(value.toFixed(1));

/** The predicted stars, with their 80% range bracketed on the same scale. */
export function forecast({ stars: value, low, high }) {
  return h(
    ".forecast",
    { title: "Predicted stars. Four times in five, the rating falls within the range." },
    h("strong", value.toFixed(1), h("span.unseen", " stars predicted,")),
    h("span.scale", stars(value), h("span.range", { "--low": low, "--high": high })),
    h("small", `likely ${brief(low)} to ${brief(high)}`),
  );
}

/** Ten half stars and one tab stop. The arrows only choose, since a rating may send the film away. */
export function rater(film, onRated) {
  const given = entryOf(film.movie_id)?.rating ?? 0;
  const picture = stars(given);
  const show = (value) => picture.style.setProperty("--stars", value);

  const halves = HALVES.map((value) =>
    button("", null, () => rate(film, value).then(onRated), {
      "aria-label": count(value, "star"),
      "aria-pressed": String(value === given),
      title: count(value, "star"),
      tabindex: value === (given || 3) ? 0 : -1,
      onpointerenter: () => show(value),
      onfocus: ({ target }) => target.matches(":focus-visible") && show(value),
      onkeydown: (event) => choose(event, value),
    }),
  );

  function choose(event, from) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const value = /^[1-5]$/.test(event.key) ? Number(event.key) : from + STEPS[event.key];
    if (Number.isNaN(value)) return;
    event.preventDefault();
    const next = halves[Math.min(Math.max(value, 0.5), 5) * 2 - 1];
    for (const half of halves) half.tabIndex = half === next ? 0 : -1;
    next.focus();
  }

  const rest = () => show(given);
  return h(
    ".rater",
    {
      role: "toolbar",
      "aria-label": `Rate ${film.title}`,
      "data-key": "rate",
      onpointerleave: rest,
      onfocusout: rest,
    },
    picture,
    halves,
  );
}
