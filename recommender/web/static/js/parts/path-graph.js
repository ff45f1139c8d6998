// A film's reasons as a graph of four ranks: who, their films, what those share with it, and the film.

import { called, entryOf } from "../person.js";
import { listing } from "../words.js";

const LESSER = 2; // genres at most
const NAMED = ["director", "actor", "genre", "tag", "country", "language", "decade"];

/** `listed` maps the reasons' films to their genres. Those that this film also lists are lesser links. */
export function graphOf(film, listed) {
  const nodes = new Map();
  const links = new Map();
  const node = (key, fields) => nodes.get(key) ?? nodes.set(key, { key, ...fields }).get(key);
  const link = (from, to, isLesser) => {
    const key = `${from.key} ${to.key}`;
    if (!links.has(key)) links.set(key, { from, to, isLesser });
  };
  const end = node("end", { rank: 3, kind: "end", label: film.title, caption: film.year });

  for (const reason of film.paths) {
    const via = node(`${reason.kind}:${reason.name ?? ""}`, { rank: 2, kind: "entity", ...between(reason) });
    link(via, end);
    reason.films.forEach((id, at) => {
      const who = called(reason.who);
      const own = node(`film:${id}`, {
        rank: 1,
        kind: "film",
        label: reason.titles[at],
        opinions: new Set(),
      });
      own.caption = [...own.opinions.add(opinion(who, reason, id))].join(", ");
      link(node(`who:${who}`, { rank: 0, kind: "who", label: who }), own);
      link(own, via);
    });
  }

  const sharers = (genre) => [...listed.keys()].filter((id) => listed.get(id).includes(genre));
  const shared = film.genres
    .filter((genre) => genre !== "IMAX" && sharers(genre).length && !nodes.has(`genre:${genre}`))
    .sort((a, b) => sharers(b).length - sharers(a).length)
    .slice(0, LESSER);
  for (const genre of shared) {
    const via = node(`genre:${genre}`, { rank: 2, kind: "lesser", label: genre });
    link(via, end, true);
    for (const id of sharers(genre)) link(nodes.get(`film:${id}`), via, true);
  }

  const reasons = film.paths.map(({ text }) => text).join("; ");
  const besides = shared.length ? ` Genres in common: ${listing(shared)}.` : "";
  return {
    nodes: [...nodes.values()],
    links: [...links.values()],
    text: `${film.title}: ${reasons}.${besides}`,
  };
}

/** What stands between the films. "Because you liked" rests on who watches what. */
function between({ kind, name, text }) {
  if (NAMED.includes(kind)) return { label: name, caption: kind };
  if (kind === "described") return { label: name, caption: "in common" };
  if (["popular", "rising", "votes", "plot"].includes(kind)) return { label: text };
  if (kind === "next") return { label: "Watched in a row" };
  if (text.startsWith("close to")) return { label: "Much alike" };
  return { label: kind === "traits" ? "Shared traits" : "Similar audience" };
}

function opinion(who, reason, id) {
  const rating = who === "you" && entryOf(id)?.rating;
  if (rating) return `you gave ${rating} ★`;
  return `${who} ${["watched", "next"].includes(reason.kind) ? "watched" : "liked"}`;
}
