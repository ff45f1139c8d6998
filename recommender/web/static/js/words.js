// Numbers, names and the server's sentences as the page words them.

import { h } from "./dom.js";

export const number = (n) => n.toLocaleString("en");
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const listing = (names) => new Intl.ListFormat("en-GB").format(names);
export const label = (film) => (film.year ? `${film.title} (${film.year})` : film.title);
export const opinion = (rating) => (rating ? count(rating, "star") : "seen");

export const duration = (minutes) =>
  [minutes >= 60 && `${Math.floor(minutes / 60)}\u00a0h`, minutes % 60 && `${minutes % 60}\u00a0min`]
    .filter(Boolean)
    .join("\u00a0");

const FOR_PROGRAMS = /`(\/api\/\w+|\w+=[^`]*)`/;

/** Without the sentences that name the API's routes and options. */
export const plain = (text) =>
  text
    .split(/(?<=\.) /)
    .filter((sentence) => !FOR_PROGRAMS.test(sentence))
    .join(" ");

/** The server sets commands in backticks. */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));

export const notesOf = (notes) =>
  notes
    .map(plain)
    .filter(Boolean)
    .map((note) => h("p.note", prose(note)));
