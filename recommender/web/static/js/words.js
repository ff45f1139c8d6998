// Numbers, names and the server's sentences as the page words them.

import { h } from "./dom.js";

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const listing = (names) => new Intl.ListFormat("en-GB").format(names);
export const label = (film) => (film.year ? `${film.title} (${film.year})` : film.title);

/** The server sets commands in backticks. */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));
