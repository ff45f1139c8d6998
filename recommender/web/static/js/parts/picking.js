// Files of ratings that are picked or dropped. Each is a [path, File], so that a folder stays one.

import { button, h } from "../dom.js";
import { importFiles } from "./import.js";
import { attempt } from "./toast.js";

const MOST_FILES = 900; // the server takes a thousand
const DEPTH = 3; // of folders, as far as any export goes

export function importButton() {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    if (input.files.length) importFiles([...input.files].map((file) => [file.name, file]));
    input.value = "";
  });
  const open = button(".outline", "Import your ratings", () => input.click());
  return h("span", open, input);
}

export function acceptDrops() {
  const invite = (isOver) => document.body.classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    invite(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || invite(false));
  addEventListener("drop", (event) => {
    invite(false);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    if (!items.length) return;
    event.preventDefault();
    const dropped = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile()); // only possible now
    attempt(async () => importFiles(await filesIn(dropped, DEPTH, [])));
  });
}

async function filesIn(entries, depth, files) {
  const called = (method) => new Promise(method);
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    if (entry instanceof File) files.push([entry.name, entry]);
    else if (entry.isFile) files.push([entry.fullPath.slice(1), await called(entry.file.bind(entry))]);
    else if (depth) {
      const reader = entry.createReader(); // which gives a hundred entries at a time
      for (let some; (some = await called(reader.readEntries.bind(reader))).length;)
        await filesIn(some, depth - 1, files);
    }
    if (files.length > MOST_FILES)
      throw new Error("That is too many files for an export. Drop only the export.");
  }
  if (depth === DEPTH && !files.length) throw new Error("There is no file in what was dropped.");
  return files;
}
