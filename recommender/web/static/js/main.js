// Starts the page, and shows the view that the address names.

import { get, turns } from "./api.js";
import { h } from "./dom.js";
import { acceptDrops } from "./parts/import.js";
import { search } from "./parts/search.js";
import { loading, problem } from "./parts/states.js";
import { loadRecord, person, rename } from "./person.js";
import { filmView } from "./views/film.js";
import { recordView } from "./views/record.js";
import { tasteView } from "./views/taste.js";
import { tonightView } from "./views/tonight.js";
import { count } from "./words.js";

const VIEWS = new Map([
  ["", tonightView],
  ["taste", tasteView],
  ["films", recordView],
  ["film", filmView],
]);

const $ = (selector) => document.querySelector(selector);
const main = $("main");
const nextTurn = turns();
let shown = new AbortController(); // aborted when the view leaves, which ends its listeners
let overview = null;

async function start() {
  const isLatest = nextTurn();
  shown.abort();
  overview = null;
  main.replaceChildren(loading());
  try {
    const health = await get("health");
    describe(health.rows[0]);
    if (!health.rows[0].trained) throw Object.assign(new Error(health.notes.join(" ")), { status: 409 });
    const [{ rows }] = await Promise.all([get("overview"), loadRecord()]);
    if (!isLatest()) return;
    [overview] = rows;
    route();
  } catch (error) {
    if (isLatest()) main.replaceChildren(problem(error, start));
  }
}

/** #/?genre=Drama, #/taste, #/films or #/film?id=47 */
function route() {
  if (!overview) return;
  const [, name, parameters] = location.hash.match(/^#?\/?([^?]*)(.*)/);
  const view = VIEWS.get(name) ?? tonightView;
  shown.abort();
  shown = new AbortController();
  document.title = "Reelgraph";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Reelgraph`;
  }
  main.replaceChildren(
    h(".view", view({ address: new URLSearchParams(parameters), overview, signal: shown.signal })),
  );
}

function describe({ source, movies, ratings }) {
  $("#synthetic").hidden = !source?.includes("synthetic");
  $("#source").textContent = source
    ? `${count(movies, "film")} and ${count(ratings, "rating")} from ${source}`
    : "";
}

function changeName(event) {
  event.preventDefault();
  const name = ($("#name").value = $("#name").value.trim() || "me");
  if (name === person.name) return;
  rename(name);
  start();
}

$("#name").value = person.name;
$("#who").addEventListener("change", changeName);
$("#who").addEventListener("submit", changeName);
$("#skip").addEventListener("click", () => ($("#programme") ?? main).focus());
$("#search").append(...search());
addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
acceptDrops();
start();
