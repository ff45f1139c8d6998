// Who is watching, and their record of films. Every change is announced, and can be undone.

import { get, post, ref, unless } from "./api.js";
import { attempt, toast } from "./parts/toast.js";
import { count, label } from "./words.js";

const KEY = "reelgraph.name";
const changes = new EventTarget();
let byId = new Map();

export const person = {
  name: localStorage.getItem(KEY) ?? "me",
  record: [], // oldest first
  inData: false, // one of the loaded data's users, who has ratings but no record

  get isKnown() {
    return this.inData || this.record.length > 0;
  },
};

export const entryOf = (id) => byId.get(id);

export const onChange = (listener, signal) => changes.addEventListener("change", listener, { signal });

export function rename(name) {
  person.name = name;
  localStorage.setItem(KEY, name);
}

export async function loadRecord() {
  const user = person.name;
  const record = await unless([404], get("export", { user }));
  const inData = !record && Boolean(await unless([404], get("taste", { user, n: 1 })));
  if (user !== person.name) return;
  person.inData = inData;
  keep(record?.rows ?? []);
}

export const rate = (film, stars) =>
  change(film, `You gave ${film.title} ${count(stars, "star")}.`, "rate", { stars });

export const markSeen = (film) => change(film, `${film.title} is marked as seen.`, "seen");

export function remove(entry) {
  const message = `${entry.title} is removed from your films.`;
  if (entry.movie_id) return change(entry, message, "unrate");
  return attempt(async () => {
    await post("unrate", { user: person.name, movie: entry.imdb_id ?? label(entry) });
    keep(person.record.filter((other) => other !== entry));
    toast(message);
  });
}

function change({ movie_id: id }, message, verb, fields) {
  const user = person.name;
  const before = entryOf(id);

  async function send(verb, fields) {
    const { rows } = await post(verb, { user, movie: ref(id), ...fields });
    const others = person.record.filter((entry) => entry.movie_id !== id);
    if (user === person.name) keep(verb === "unrate" ? others : [...others, ...rows]);
  }

  async function undo() {
    if (before?.rating) return send("rate", { stars: before.rating });
    if (verb !== "unrate") await send("unrate"); // first, as a mere "seen" never replaces a rating
    if (before) await send("seen");
  }

  return attempt(async () => {
    await send(verb, fields);
    toast(message, { label: "Undo", run: undo });
  });
}

function keep(record) {
  person.record = record;
  byId = new Map(record.map((entry) => [entry.movie_id, entry]));
  changes.dispatchEvent(new Event("change"));
}
