// One line at the foot of the window: what has just happened, and what can be done about it.

import { button, fill, h } from "../dom.js";
import { plain, prose } from "../words.js";

const SHOWN_MS = 12_000;
const region = document.querySelector("#toast");
let timer;

/** An `action` is { label, run }. */
export function toast(message, action) {
  const act = () => {
    fill(region);
    attempt(action.run);
  };
  keepOnTop();
  fill(
    region,
    h("p", prose(message)),
    action && button(".link", action.label, act, { "data-once": true }),
    button(".close", "×", () => fill(region), { "aria-label": "Dismiss" }),
  );
  linger();
}

/** Do something, and resolve to whether it worked. If not, say why, and perhaps offer another try. */
export async function attempt(run) {
  try {
    await run();
    return true;
  } catch (error) {
    toast(plain(error.message), error.isPassing && { label: "Try again", run });
    return false;
  }
}

function linger() {
  clearTimeout(timer);
  timer = setTimeout(() => (region.matches(":hover, :focus-within") ? linger() : fill(region)), SHOWN_MS);
}

/** Nothing outside an open dialog can be reached. */
function keepOnTop() {
  const host = [...document.querySelectorAll("dialog[open] .done")].at(-1) ?? document.body;
  if (region.parentNode !== host) host.append(region);
}

addEventListener("close", keepOnTop, true);
