// Who is watching in this tab, and their record of films.

import { get, turns, unless } from "./api.js";

const KEY = "reelgraph.name";
const changes = new EventTarget();
const tabs = new BroadcastChannel("reelgraph");
const nextTurn = turns();
let byMovie = new Map();

export const person = {
  name: "",
  record: [], // the latest first
  // The ids of films, until the page is closed. These are never stored.
  skipped: new Set(),
  passed: new Set(),
  explained: new Set(),

  get isKnown() {
    return this.record.length > 0;
  },
};

/** The row of the record that counts for a film. */
export const entryOf = (id) => byMovie.get(id);

export const onChange = (listener, signal) => changes.addEventListener("change", listener, { signal });

export const onSwitch = (listener) => changes.addEventListener("switch", listener);

/** As on the server, neither case nor Unicode form tells two people apart. */
export const folded = (name) => name.normalize("NFKC").toUpperCase().toLowerCase();

export const isYou = (name) => folded(name) === folded(person.name);

/** A user's name as it can stand in a sentence. */
export const named = (name) =>
  /^\d+$/.test(name) ? `user\u00a0${name}` : folded(name) === "me" ? `“${name}”` : name;

export const called = (name) => (name === "you" || isYou(name) ? "you" : named(name));

/** This tab keeps the name, and a new tab starts with it. `renamed` is the same person's old one. */
export function watchAs(name, renamed) {
  sessionStorage.setItem(KEY, name);
  localStorage.setItem(KEY, name);
  Object.assign(person, { name, record: [], skipped: new Set(), passed: new Set(), explained: new Set() });
  byMovie = new Map();
  changes.dispatchEvent(new CustomEvent("switch", { detail: renamed }));
}

export async function loadRecord() {
  const isLatest = nextTurn();
  const rows = (await unless([404], get("record", { user: person.name })))?.rows ?? [];
  if (!isLatest()) return;
  person.record = rows;
  byMovie = new Map(rows.filter((row) => row.movie_id && !row.outranked).map((row) => [row.movie_id, row]));
  changes.dispatchEvent(new Event("change"));
}

/** After a change to someone's record: show it here, and in their other tabs. */
export function announce(user, newName) {
  tabs.postMessage({ user, newName });
  return loadRecord();
}

person.name = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "me";
sessionStorage.setItem(KEY, person.name);
tabs.onmessage = ({ data: { user, newName } }) => {
  if (!isYou(user)) return;
  if (newName) watchAs(newName, user);
  else loadRecord().catch(() => {}); // the other tab shows any failure
};
