// What stands in for content: while it loads, when there is none, and when it fails.

import { turns } from "../api.js";
import { button, fill, h } from "../dom.js";
import { prose } from "../words.js";

const RETRY_MS = 4000;
const HEADINGS = {
  0: "The projector has stopped",
  401: "A token is needed",
  404: "Not found",
  409: "Not ready yet",
  503: "A short intermission",
};

export const loading = () => h("p.loading", { role: "status" }, "Threading the reel…");

export const empty = (heading, text, ...more) => h(".notice", h("h3", heading), h("p", text), more);

/** A passing failure is also retried by itself, for as long as it is on the page. */
export function problem(error, retry) {
  const notice = h(
    ".notice.problem",
    { role: "alert" },
    h("h3", HEADINGS[error.status] ?? "That did not work"),
    h("p", prose(error.message)),
    button(".outline", "Try again", retry, { "data-key": "retry" }),
  );
  if (error.isPassing) setTimeout(() => notice.isConnected && retry(), RETRY_MS);
  return notice;
}

/**
 * Keep `parent` filled with what `render` makes of what `fetch` gives, and return the function that
 * does it again. The old content stays while the new is on its way, and late answers are dropped.
 */
export function live(parent, fetch, render) {
  const nextTurn = turns();

  async function refresh() {
    const isLatest = nextTurn();
    parent.ariaBusy = "true";
    const show = await fetch().then(
      (answer) => () => render(answer),
      (error) => () => problem(error, refresh),
    );
    if (!isLatest()) return;
    fill(parent, show());
    parent.ariaBusy = "false";
  }

  fill(parent, loading());
  refresh();
  return refresh;
}
