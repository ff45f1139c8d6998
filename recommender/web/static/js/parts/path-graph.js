// A film's reasons as a graph of four ranks: who, their films, what those share with it, and the film.

import { entryOf } from "../person.js";
import { listing } from "../words.js";

const LESSER = 3; // genres at most
const NAMED = ["director", "actor", "genre"];

/** `listed` maps the reasons' films to their genres. Those that this film also lists are lesser links. */
export function graphOf(film, who, listed) {
  const nodes = new Map();
  const links = new Map();
  const node = (key, fields) => nodes.get(key) ?? nodes.set(key, { key, ...fields }).get(key);
  const link = (from, to, isLesser) => {
    const key = `${from.key} ${to.key}`;
    if (!links.has(key)) links.set(key, { from, to, isLesser });
  };
  const end = node("end", { rank: 3, kind: "end", label: film.title, caption: film.year });

  for (const reason of film.paths) {
    const via = node(`${reason.kind}:${reason.name ?? ""}`, { rank: 2, ...between(reason) });
    link(via, end);
    reason.films.forEach((id, at) => {
      const caption = opinion(reason, id, who);
      const own = node(`film:${id}`, { rank: 1, kind: "film", label: reason.titles[at], caption });
      link(node("who", { rank: 0, kind: "who", label: who }), own);
      link(own, via);
    });
  }

  const sharers = (genre) => [...listed.keys()].filter((id) => listed.get(id).includes(genre));
  const shared = film.genres
    .filter((genre) => sharers(genre).length && !nodes.has(`genre:${genre}`))
    .sort((a, b) => sharers(b).length - sharers(a).length)
    .slice(0, LESSER);
  for (const genre of shared) {
    const via = node(`genre:${genre}`, { rank: 2, kind: "lesser", label: genre });
    link(via, end, true);
    for (const id of sharers(genre)) link(nodes.get(`film:${id}`), via, true);
  }

  const reasons = film.paths.map(({ text }) => text).join("; ");
  const besides = shared.length ? ` Genres in common: ${listing(shared)}.` : "";
  return { nodes: [...nodes.values()], links: [...links.values()], text: `${film.title}: ${reasons}.${besides}` };
}

/** "Because you liked" names nothing in between, so its lines only meet, and go on. */
function between({ kind, name, text }) {
  if (NAMED.includes(kind)) return { kind: "entity", label: name, caption: kind };
  if (kind === "traits") return { kind: "entity", label: "Shared traits" };
  if (kind === "popular") return { kind: "entity", label: text };
  return { kind: "junction" };
}

function opinion(reason, id, who) {
  const rating = who === "You" && entryOf(id)?.rating;
  if (rating) return `you gave ${rating} ★`;
  return reason.kind === "watched" ? "watched" : "liked";
}
