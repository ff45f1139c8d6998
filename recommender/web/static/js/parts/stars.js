// Stars to read, and stars to give.

import { rate } from "../changes.js";
import { button, h } from "../dom.js";
import { entryOf } from "../person.js";
import { count } from "../words.js";

const HALVES = Array.from({ length: 10 }, (_, at) => (at + 1) / 2);
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -10, End: 10 }; // in halves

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

/**
 * Ten half stars. The tab stop is their frame, so Enter stores nothing until a key has chosen some stars.
 * `onRated` is told whether they were stored.
 */
export function rater(film, onRated) {
  const given = entryOf(film.movie_id)?.rating ?? 0;
  const picture = stars(given);
  const show = (value) => picture.style.setProperty("--stars", value);

  const halves = HALVES.map((value) =>
    button("", null, () => rate(film, value).then(onRated), {
      "aria-label": count(value, "star"),
      "aria-pressed": String(value === given),
      title: count(value, "star"),
      tabindex: -1,
      onpointerenter: () => show(value),
      onfocus: () => show(value),
    }),
  );

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [from, step] = [halves.indexOf(event.target) + 1 || given * 2, STEPS[event.key]];
    const moved = step > 0 ? Math.floor(from) + step : Math.ceil(from) + step; // a rating may be 3.75
    const to = /^[1-5]$/.test(event.key) ? event.key * 2 : moved;
    if (Number.isNaN(to)) return;
    event.preventDefault();
    halves[Math.min(Math.max(to, 1), 10) - 1].focus();
  }

  const frame = h(
    ".rater",
    {
      role: "toolbar",
      tabindex: 0,
      "aria-label": `Rate ${film.title}`,
      "aria-description": `${given ? count(given, "star") : "Not rated"}. Choose with the arrows or 1 to 5.`,
      "data-key": "rate",
      "data-once": true,
      onkeydown,
      onpointerleave: () => show(given),
      onfocusin: ({ target }) => (frame.tabIndex = target === frame ? 0 : -1), // so that Shift+Tab leaves
      onfocusout: () => {
        frame.tabIndex = 0;
        show(given);
      },
    },
    picture,
    halves,
  );
  return frame;
}
