// One line at the foot of the window: what has just happened, and what can be done about it.

import { button, fill, h, isTyping } from "../dom.js";
import { prose } from "../words.js";

const SHOWN_MS = 12_000;
const region = document.querySelector("#toast");
let timer;
let undo = null;

/** An `action` is { label, run }. */
export function toast(message, action) {
  const act = () => {
    dismiss();
    attempt(action.run);
  };
  undo = action?.label === "Undo" ? act : null;
  fill(
    region,
    h("p", prose(message)),
    action && button(".link", action.label, act, undo ? { title: "Ctrl+Z or ⌘Z" } : {}),
    button(".close", "×", dismiss, { "aria-label": "Dismiss" }),
  );
  linger();
}

/** Do something that may fail. If it does, say why, and offer another try if that could help. */
export async function attempt(run) {
  try {
    await run();
  } catch (error) {
    toast(error.message, error.isPassing && { label: "Try again", run });
  }
}

function linger() {
  clearTimeout(timer);
  timer = setTimeout(() => (region.matches(":hover, :focus-within") ? linger() : dismiss()), SHOWN_MS);
}

function dismiss() {
  undo = null;
  fill(region);
}

addEventListener("keydown", (event) => {
  const isEditing = isTyping(event) && event.target.value;
  if (!undo || isEditing || event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  undo();
});
