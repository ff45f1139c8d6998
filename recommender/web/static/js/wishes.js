// What is wished for tonight. The wishes are the address, so Back undoes one, and a list can be shared.

import { query, ref } from "./api.js";
import { called, isYou, onSwitch, person } from "./person.js";
import { address } from "./place.js";

const KEY = "reelgraph.wishes";
const LISTS = ["like", "genre", "not_genre", "person", "country", "language", "with"];
const VALUES = ["about", "model", "from", "to", "runtime", "variety", "discover"];

export const RUNTIMES = {
  "-90": "Up to 90 minutes",
  "-120": "Up to 2 hours",
  "-150": "Up to 2½ hours",
  "150-": "2½ hours or more",
};

const WORDINGS = {
  about: (text) => `About ${text}`,
  model: (name) => (name === "next" ? "Up next" : name),
  not_genre: (name) => `No ${name}`,
  language: (name) => `In ${name}`,
  with: (name) => `With ${called(name)}`,
  from: (year) => `From ${year}`,
  to: (year) => `Until ${year}`,
  runtime: (span) => RUNTIMES[span] ?? `${span} minutes`,
  variety: (share) => `Variety ${share}`,
  discover: (share) => `Discovery ${share}`,
};

export const wishesIn = (parameters = address().parameters) =>
  Object.fromEntries([
    ...LISTS.map((name) => [name, parameters.getAll(name)]),
    ...VALUES.map((name) => [name, parameters.get(name) ?? ""]),
  ]);

export function wish(changes) {
  const wishes = { ...wishesIn(), ...changes };
  if (wishes.with.every(isYou)) wishes.with = [];
  location.hash = `#/${query(wishes)}`;
}

/** The address of the last list, to which "Tonight" leads back. */
export function lastList() {
  if (!address().view) sessionStorage.setItem(KEY, location.hash);
  return sessionStorage.getItem(KEY) || "#/";
}

// Someone who is renamed stays in their group.
onSwitch(({ detail: was }) => {
  if (!was) return;
  const wishes = wishesIn(new URLSearchParams(lastList().split("?")[1]));
  const hash = `#/${query({ ...wishes, with: wishes.with.map((name) => (name === was ? person.name : name)) })}`;
  sessionStorage.setItem(KEY, hash);
  if (!address().view) history.replaceState(history.state, "", hash);
});

/** Put another value in the place of one, or without that, take it away. */
export function swap(name, old, value = "") {
  const now = wishesIn()[name];
  wish({
    [name]: Array.isArray(now) ? now.map((each) => (each === old ? value : each)).filter(Boolean) : value,
  });
}

/** Each wish as [name, value], but for the viewer's own place in a group. */
export const listed = (wishes) =>
  Object.entries(wishes)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([name, value]) => value && !(name === "with" && isYou(value)));

export const worded = (name, value) => WORDINGS[name]?.(value) ?? value;

/** Whom the list is for. The address names a whole group, so each member opens the same list. */
export function members({ with: names }) {
  if (names.length > 1) return names;
  return names.every(isYou) ? [person.name] : [person.name, ...names]; // one name alone is company
}

/** The options of `why` and `recommend`. */
export function optionsFor({ with: _, variety, from, to, like, ...rest }) {
  const years = (from || to) && `${from}-${to}`;
  return { ...rest, years, like: like.map(ref), skip: [...person.skipped].map(ref), you: person.name };
}
