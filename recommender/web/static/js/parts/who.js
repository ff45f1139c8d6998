// People's names: who is watching, and what they can do with their whole record.

import { download, get, post } from "../api.js";
import { button, dialog, fill, form, h } from "../dom.js";
import { announce, folded, isYou, named, onSwitch, person, watchAs } from "../person.js";
import { count, plain } from "../words.js";
import { combobox } from "./combobox.js";
import { dropLastImport } from "./import.js";
import { attempt, toast } from "./toast.js";

const OFFERED = 8;

const everyone = async () => (await get("overview")).rows[0].people;

/** A box that offers the names that exist. `onName` gets a name as it is stored, and whether it exists. */
export function nameBox(attributes, isOffered, onName) {
  async function find(text) {
    const fits = (name) => isOffered(name) && folded(name).includes(folded(text));
    return { rows: (await everyone()).filter(fits).slice(0, OFFERED) };
  }

  async function onText(text) {
    const names = await everyone().catch(() => []);
    const known = names.includes(text) ? text : names.find((name) => folded(name) === folded(text));
    onName(known ?? text.normalize(), Boolean(known));
  }

  const option = (name) => h("span", name);
  const box = combobox(
    { maxlength: 100, ...attributes },
    { find, option, onPick: (name) => onName(name, true), onText, isFree: true, isEager: true },
  );
  return { ...box, submit: () => onText(box.input.value.trim()) };
}

export function who() {
  const { input, element, submit } = nameBox({ id: "name" }, (name) => name !== person.name, change);
  input.addEventListener("change", submit);
  input.addEventListener("focus", () => input.select());

  function change(name, exists) {
    const { name: was, record } = person;
    input.value = name ||= "me";
    if (name === was) return;
    const isOther = !isYou(name);
    watchAs(name);
    const keep = { label: `No, rename ${was}`, run: () => rename(was, name) };
    if (isOther && !exists && record.length && !/^\d+$/.test(name))
      toast(`Watching as ${named(name)}, who is new. The record of ${named(was)} stays as it is.`, keep);
    else toast(`Watching as ${named(name)}.`);
  }

  onSwitch(() => (input.value = person.name));
  input.value = person.name;
  return element;
}

export const ownership = () => [
  button(".quiet", "Download my ratings", save),
  button(".quiet", "Rename", askForName),
  button(".quiet", "Forget me", askToForget),
];

const save = () =>
  attempt(() => download("export", { user: person.name, format: "csv" }, "reelgraph-ratings.csv"));

async function rename(user, name) {
  const [renamed] = (await post("rename", { user, name })).rows;
  dropLastImport();
  watchAs(renamed.user, user);
  toast(`The films of ${named(user)} are now those of ${named(renamed.user)}.`);
  await announce(user, renamed.user);
}

/** The button that opened it is gone with the old view. */
function leave(box) {
  box.close();
  document.querySelector("main").focus();
}

function askForName() {
  const input = h("input", { value: person.name, required: true, maxlength: 100, autocomplete: "off" });
  const fault = h("p.fault", { role: "alert" });
  const submit = () =>
    rename(person.name, input.value.trim()).then(
      () => leave(box),
      (error) => fill(fault, plain(error.message)),
    );
  const box = dialog(
    `Rename ${person.name}`,
    h("p", "Your ratings come along."),
    form(".ask", submit, h("label", "New name", input), h("button.solid", "Rename")),
    fault,
    h(
      ".done",
      button(".quiet", "Cancel", () => box.close()),
    ),
  );
  input.select();
}

function askToForget() {
  const { name: user, record } = person;

  async function forget() {
    await post("forget", { user });
    leave(box);
    dropLastImport();
    watchAs(user);
    toast(`The record of ${named(user)} is deleted.`);
    await announce(user);
  }

  const box = dialog(
    `Forget ${user}?`,
    h("p", `This deletes the name, and the record of ${count(record.length, "film")}. It cannot be undone.`),
    h(
      ".done",
      button(".quiet", "Download first", save),
      button(".outline", "Cancel", () => box.close(), { autofocus: true }),
      button(".solid", `Forget ${user}`, () => attempt(forget), { "data-once": true }),
    ),
  );
}
