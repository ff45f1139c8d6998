// Calls to the server. Each gives { rows, notes }, or throws an ApiError.

import { askForToken, token } from "./token.js";

export class ApiError extends Error {
  /** A status of 0 means that there was no answer. */
  constructor(status, message, { cause, options = {}, candidates = [], given } = {}) {
    super(message, { cause });
    Object.assign(this, { status, options, candidates, given });
  }

  get isPassing() {
    return [0, 409, 503].includes(this.status);
  }
}

/** How the API is told a film, beyond any doubt about titles. */
export const ref = (id) => `id:${id}`;

/** A list repeats its name, and empty values are left out. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter(Boolean)
      .map((value) => [name, value]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const get = (verb, parameters = {}) => call(verb + query(parameters)).then(json);

export const post = (verb, fields) =>
  call(verb, {
    method: "POST",
    body: JSON.stringify(fields),
    headers: { "Content-Type": "application/json" },
  }).then(json);

/** `files` are [path, File]. */
export function upload(verb, fields, files) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  for (const [path, file] of files) body.append("file", file, path);
  return call(verb, { method: "POST", body }).then(json);
}

/** Save an answer as a file. A plain link could not send the token. */
export async function download(verb, parameters, name) {
  const href = URL.createObjectURL(await (await call(verb + query(parameters))).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** An answer, or null if it fails with one of these statuses. */
export const unless = (statuses, answer) =>
  answer.catch((error) => (statuses.includes(error.status) ? null : Promise.reject(error)));

/** Makes a test for each of a series of calls: is it still the last one? */
export function turns() {
  let last = 0;
  return () => {
    const own = ++last;
    return () => own === last;
  };
}

const json = (response) => response.json();

async function call(path, request = {}) {
  const headers = { ...request.headers, ...(token() && { Authorization: `Bearer ${token()}` }) };
  const response = await fetch(`/api/${path}`, { ...request, headers }).catch(() => {
    throw new ApiError(0, "The server does not answer. Is `reelgraph serve` still running?");
  });
  if (response.status === 401 && (await askForToken())) return call(path, request);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const [text] = problem.detail?.split("\n  ") ?? []; // without the candidates
  const message = text ?? `The server answered with status ${response.status}.`;
  throw new ApiError(response.status, message, problem);
}
