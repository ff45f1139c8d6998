// Starts the page, and shows the view that the address names.

import { ApiError, get, turns } from "./api.js";
import { fill, h } from "./dom.js";
import { ignoreDoublePresses } from "./once.js";
import { acceptDrops } from "./parts/picking.js";
import { search } from "./parts/search.js";
import { loading, problem } from "./parts/states.js";
import { who } from "./parts/who.js";
import { loadRecord, onSwitch } from "./person.js";
import { address, onMove, returnToPlace } from "./place.js";
import { filmView } from "./views/film.js";
import { recordView } from "./views/record.js";
import { tasteView } from "./views/taste.js";
import { tonightView } from "./views/tonight.js";
import { lastList } from "./wishes.js";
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
let subject = null; // of that view. It follows other changes of the address by itself.
let overview = null;

async function start() {
  const isLatest = nextTurn();
  shown.abort();
  overview = subject = null;
  if (!$("main > .problem")) fill(main, loading());
  try {
    const health = await get("health");
    describe(health.rows[0]);
    if (!health.rows[0].trained) throw notReady(health);
    const [{ rows }] = await Promise.all([get("overview"), loadRecord()]);
    if (!isLatest()) return;
    [overview] = rows;
    route();
  } catch (error) {
    if (isLatest()) fill(main, problem(error, start, $("main > .problem")));
  }
}

function notReady({ rows: [{ store }], notes }) {
  const where = store === "neo4j" ? ", with the server’s NEO4J_ variables if it has any" : "";
  return new ApiError(409, `${notes.join(" ")} Do that beside the server${where}. This page will follow.`);
}

/** Returns whether another view is shown. */
function route() {
  if (!overview) return false;
  const { view, parameters } = address();
  const name = VIEWS.has(view) ? view : "";
  $("#tonight").href = lastList();
  const isNew = subject !== (subject = `${name} ${parameters.get("id")}`);
  if (isNew) show(name);
  returnToPlace(main);
  return isNew;
}

function show(name) {
  shown.abort();
  shown = new AbortController();
  document.title = "Reelgraph";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.dataset.view === name ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Reelgraph`;
  }
  main.replaceChildren(h(".view", VIEWS.get(name)({ overview, signal: shown.signal })));
}

function describe({ source, movies, ratings }) {
  $("#synthetic").hidden = !source?.includes("synthetic");
  $("#source").textContent = source
    ? `${count(movies, "film")} and ${count(ratings, "rating")} from ${source}`
    : "";
}

$("#who").append(who());
$("#skip").addEventListener("click", () => ($("#programme") ?? main).focus());
$("#search").append(...search());
onSwitch(start);
onMove(() => {
  if (!route()) return;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
ignoreDoublePresses();
acceptDrops();
start();
