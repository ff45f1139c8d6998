// What stands in for content: while it loads, when there is none, and when it fails.

import { turns } from "../api.js";
import { button, fill, h } from "../dom.js";
import { plain, prose } from "../words.js";

const RETRY_MS = 3000;
const HEADINGS = {
  0: "The projector has stopped",
  401: "A token is needed",
  404: "Not found",
  409: "Not ready yet",
  503: "A short intermission",
};

export const loading = () => h("p.loading", { role: "status" }, "Threading the reel…");

export const empty = (heading, text, ...more) => h(".notice", h("h2", heading), h("p", text), more);

/**
 * A passing failure is retried by itself, for as long as it is on the page. While it is the same, the `old`
 * notice stays. `ways` are buttons that lead out of it, in place of another try.
 */
export function problem(error, retry, old, ways) {
  const text = plain(error.message);
  const notice =
    old?.dataset.text === text
      ? old
      : h(
          ".notice.problem",
          { role: "alert", "data-text": text },
          h("h2", error.candidates?.length ? "Which one?" : (HEADINGS[error.status] ?? "That did not work")),
          h("p", prose(text)),
          h(".ways", ways?.length ? ways : button(".outline", "Try again", retry, { "data-key": "retry" })),
        );
  if (notice !== old) requestAnimationFrame(() => notice.scrollIntoView({ block: "nearest" }));
  clearTimeout(notice.timer);
  if (error.isPassing) notice.timer = setTimeout(() => notice.isConnected && retry(), RETRY_MS);
  return notice;
}

/**
 * Keep `parent` filled with what `render` makes of what `fetch` gives, and return the function that
 * does it again. The old content stays while the new is on its way, and late answers are dropped.
 */
export function live(parent, fetch, render, waysOut) {
  const nextTurn = turns();

  async function refresh() {
    const isLatest = nextTurn();
    parent.ariaBusy = "true";
    const show = await fetch().then(
      (answer) => () => render(answer),
      (error) => () => problem(error, refresh, parent.querySelector(".problem"), waysOut?.(error)),
    );
    if (!isLatest()) return;
    fill(parent, show());
    parent.ariaBusy = "false";
    dispatchEvent(new Event("settled"));
  }

  fill(parent, loading());
  refresh();
  return refresh;
}

/** After a list has grown, go on at its first new item. */
export function goOnAt(item) {
  item?.querySelector("a, button")?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: "center" });
}
