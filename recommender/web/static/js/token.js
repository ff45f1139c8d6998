// The token that a server beyond loopback asks for. It is kept until the tab closes.

import { dialog, h } from "./dom.js";

const KEY = "reelgraph.token";
let asking = null; // calls that are refused together share one question

export const token = () => sessionStorage.getItem(KEY);

/** Resolves to whether a token was given. */
export function askForToken() {
  asking ??= new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
    const box = dialog(
      "This is a private screening",
      h(
        "p",
        token()
          ? "That token was not right. Try again."
          : "Enter the token that the server was started with.",
      ),
      h(
        "form.ask",
        { method: "dialog" },
        h("label", "Token", input),
        h("button.solid", { value: "given" }, "Enter"),
      ),
    );
    box.addEventListener("close", () => {
      if (box.returnValue) sessionStorage.setItem(KEY, input.value.trim());
      asking = null;
      resolve(Boolean(box.returnValue));
    });
  });
  return asking;
}
