// Changes to the record, one after another. The server gives each a token that takes exactly it back.

import { post, ref } from "./api.js";
import { isTyping } from "./dom.js";
import { attempt, toast } from "./parts/toast.js";
import { announce, entryOf, onSwitch, person } from "./person.js";
import { count, label } from "./words.js";

const SLOW_MS = 300;
let queue = Promise.resolve();
let undoing = null;
let typedIn = null; // a box that has been typed in since the last change, where Ctrl+Z is for the text
let pending = 0;
let done = []; // what can be undone, the latest last

export async function rate(film, stars) {
  if (entryOf(film.movie_id)?.rating !== stars)
    return change(
      "rate",
      { movie_id: film.movie_id, stars },
      `You gave ${film.title} ${count(stars, "star")}.`,
    );
  toast(already({ ...film, rating: stars })); // and it keeps its date
  return true;
}

export const markSeen = ({ movie_id, title }) =>
  change("seen", { movie_id }, `${title} is marked as seen.`, (row) => already({ ...row, title }));

const already = ({ title, rating }) =>
  `${title} is already ${rating ? `rated ${count(rating, "star")}` : "seen"}.`;

/** One row of the record, or a film with all of its rows. */
export const remove = ({ row, movie_id, title }) =>
  change("unrate", { movie: row ?? ref(movie_id) }, `${title} is removed from your films.`);

/** Say which film a row means. Without an `id`, it is not the film that it was taken for. */
export function match(row, id, name) {
  const message = id ? `${label(row)} now means ${name}.` : `${label(row)} is left unmatched.`;
  return change("match", { row: row.row, movie: id ? ref(id) : "none" }, message);
}

/** Note a step that can be undone: a `message`, and either the server's `token` or a function to `run`. */
export function undoable(step) {
  done.push(step);
  typedIn = null;
  return step;
}

/** Say what was done, unless it has been undone since. */
export const offer = (step) =>
  done.includes(step) && toast(step.message, { label: "Undo", run: () => undo(step) });

export async function undo(step) {
  const { token, run, message } = step;
  const { rows, notes } = token ? await saving(() => post("undo", { undo: token })) : { notes: [] };
  done = done.filter((other) => (token ? other.token !== token : other !== step));
  dispatchEvent(new CustomEvent("undone", { detail: step }));
  await busyWith(token ? announce(rows[0].user) : run());
  const next = done.at(-1);
  const text = notes.length ? `Not all is undone. ${notes.join(" ")}` : `Undone: ${message}`;
  toast(text, next && { label: "Undo another", run: () => undo(next) });
}

/** Resolves to whether it was stored. `unchanged` words the row of a change that found nothing to do. */
function change(verb, fields, message, unchanged) {
  const user = person.name;
  return attempt(async () => {
    await saving(async () => {
      const { rows, undo: token } = await post(verb, { user, ...fields });
      if (token) offer(undoable({ message, token }));
      else toast(unchanged?.(rows[0]) ?? message);
    });
    await busyWith(announce(user));
  });
}

function saving(send) {
  const slow = setTimeout(() => toast("Saving…"), SLOW_MS);
  const answer = queue.then(send).finally(() => clearTimeout(slow));
  queue = answer.catch(() => {});
  return busyWith(answer);
}

async function busyWith(work) {
  document.body.classList.toggle("saving", ++pending > 0);
  try {
    return await work;
  } finally {
    document.body.classList.toggle("saving", --pending > 0);
    dispatchEvent(new Event("settled"));
  }
}

onSwitch(() => (done = []));
addEventListener("input", ({ target }) => (typedIn = target));
addEventListener("keydown", (event) => {
  if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
  if (event.target === typedIn && isTyping(event)) return;
  event.preventDefault();
  // One after another, and not before a change that is still on its way.
  undoing = Promise.all([undoing, queue]).then(() => done.length && attempt(() => undo(done.at(-1))));
});
