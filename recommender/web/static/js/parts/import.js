// Sending files of ratings, asking what the server could not tell from them, and taking an import back.

import { ApiError, upload } from "../api.js";
import { offer, undo, undoable } from "../changes.js";
import { button, dialog, fill, form, h } from "../dom.js";
import { announce, named, person } from "../person.js";
import { count, prose } from "../words.js";
import { report } from "./import-report.js";
import { loading, problem } from "./states.js";
import { attempt, toast } from "./toast.js";

const MOST_BYTES = 25e6; // the server's limit. A browser cannot read a refusal that comes during the upload.
const MOST_KEPT = 2e6; // characters that fit in the tab's storage, which is some 50,000 films
const KEY = "reelgraph.import";

/** `files` are [path, File]. */
export function importFiles(files) {
  const user = person.name;
  const tops = [...new Set(files.map(([path]) => path.split("/")[0]))];
  const name = tops.length > 1 ? count(tops.length, "file") : tops[0];
  const body = h("div", { "aria-live": "polite" });
  const leave = () => box.close();
  const done = button(".solid", "Done", leave);
  const foot = h(".done", done);
  const box = dialog(`Import for ${named(user)}`, h("p.note", name), body, foot);
  const shown = new AbortController();
  box.addEventListener("close", () => shown.abort());

  async function send(options) {
    fill(body, loading());
    try {
      if (files.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES)
        throw new ApiError(413, `That is over ${MOST_BYTES / 1e6} MB, which no export of ratings is.`);
      const answer = await upload("import", { user, ...options }, files);
      const step =
        answer.undo && keep({ message: `Imported ${name} for ${named(user)}.`, token: answer.undo, user });
      await announce(user);
      if (!box.open) return step ? offer(step) : toast(`${name} had nothing new.`);
      fill(body, report(answer, shown.signal));
      if (step) {
        foot.prepend(button(".outline", "Undo this import", () => attempt(() => undo(step).then(leave))));
        box.addEventListener("close", () => offer(step));
      }
    } catch (error) {
      if (!box.open)
        return toast(`${name} was not imported.`, { label: "See why", run: () => importFiles(files) });
      fill(
        body,
        question(error, tops.length, (more) => send({ ...options, ...more })),
      );
    }
    (body.querySelector("input") ?? done).focus();
  }

  send({});
}

/** The last import stays on offer, also after a reload. */
export function lastImport() {
  const step = kept();
  const attributes = { title: step?.message, "data-once": true };
  return (
    step?.user === person.name &&
    button(".quiet", "Undo the last import", () => attempt(() => undo(step)), attributes)
  );
}

export const dropLastImport = () => sessionStorage.removeItem(KEY);

const kept = () => JSON.parse(sessionStorage.getItem(KEY));

function keep(step) {
  dropLastImport();
  if (step.token.length < MOST_KEPT) sessionStorage.setItem(KEY, JSON.stringify(step));
  return undoable(step);
}

addEventListener("undone", ({ detail }) => detail.token === kept()?.token && dropLastImport());

function question(error, files, send) {
  const options = error.options ?? {};
  if (options.seen)
    return [
      h("p", prose(error.cause)),
      h(
        ".ask",
        button(".outline", "I have seen them all", () => send({ seen: true })),
      ),
    ];
  if (!("scale" in options)) return problem(error, () => send({}));
  // The answer would hold for every file, and another may be out of five.
  if (files > 1)
    return [h("p", prose(error.cause)), h("p", "Import that file by itself, to say what it is out of.")];
  const input = h("input", { type: "number", min: 1, step: "any", required: true, value: options.scale });
  return [
    h("p", "These ratings do not seem to be out of five. What is the highest that one could be?"),
    h("p.note", prose(error.cause)),
    form(
      ".ask",
      () => send({ scale: input.value }),
      h("label", "Rated out of", input),
      h("button.outline", "Import"),
    ),
  ];
}
