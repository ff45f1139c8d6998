// The first view: films to rate, and the programme that follows from them.

import { get, ref } from "../api.js";
import { attributed, called } from "../company.js";
import { button, fill, h } from "../dom.js";
import { card } from "../parts/card.js";
import { filters, wishesIn } from "../parts/filters.js";
import { importButton } from "../parts/import.js";
import { starters } from "../parts/starters.js";
import { empty, live } from "../parts/states.js";
import { toast } from "../parts/toast.js";
import { onChange, person } from "../person.js";
import { count, listing, prose } from "../words.js";

const PAGE = 10;
const LONGEST = 200;
const SETTLED = 8; // films in a record, from which the starters begin folded away

// These last until the page is closed, and are never stored.
const skipped = new Set();
const explained = new Set();
let refresh; // of the latest list, which an undo may reach from an earlier one

export function tonightView({ address, overview, signal }) {
  const wishes = wishesIn(address);
  const heading = h("h2");
  const list = h(".cards", { id: "programme", tabindex: -1 });
  const foot = h(".foot");
  const aside = filters(wishes, overview, () => refresh());
  let n = PAGE;

  async function fetch() {
    const { with: company, from, to, ...rest } = wishes;
    const user = [...new Set([...(person.isKnown ? [person.name] : []), ...company])];
    heading.textContent = user.length ? `Tonight, for ${listing(user.map(called))}` : "Tonight";
    if (!user.length) return null;
    const years = (from || to) && `${from}-${to}`;
    const answer = await get("recommend", { ...rest, user, years, n, skip: [...skipped].map(ref) }).catch(
      (error) => {
        fill(foot);
        throw error;
      },
    );
    return { ...answer, rows: answer.rows.map((film) => attributed(film, user)) };
  }

  function render(answer) {
    fill(foot, answer && footOf(answer));
    if (!answer) return invitation();
    if (!answer.rows.length)
      return empty("Nothing fits all that", "Loosen a filter or two, and films will return.");
    return answer.rows.map((film) => card(film, { explained, skip }));
  }

  function footOf({ rows, notes }) {
    const more = () => reload(() => (n += PAGE));
    const restore = () => reload(() => skipped.clear());
    return [
      rows.length > 0 && notes.map((note) => h("p.note", prose(note))),
      rows.length === n &&
        n < LONGEST &&
        h("span", button(".outline", "More films", more, { "data-key": "more" })),
      skipped.size > 0 && button(".quiet", `Bring back ${count(skipped.size, "skipped film")}`, restore),
    ];
  }

  function skip({ movie_id: id, title }) {
    reload(() => skipped.add(id));
    toast(`${title} can wait for another night.`, {
      label: "Undo",
      run: () => reload(() => skipped.delete(id)),
    });
  }

  function reload(change) {
    change();
    return refresh();
  }

  refresh = live(list, fetch, render);
  onChange(refresh, signal);
  return [welcome(), opening(signal), h("section.programme", heading, aside, h("div", list, foot))];
}

function welcome() {
  if (person.isKnown) return h("h1.unseen", "Tonight");
  return h(
    "header.welcome",
    h("h1", "Something to watch tonight, ", h("em", "and the reason why.")),
    h("p.lede", "Rate a few films you know. The list follows every rating, and shows its working."),
  );
}

function opening(signal) {
  const open = !person.inData && person.record.length < SETTLED;
  return h("details.starters", { open }, h("summary", "Rate films that divide people"), starters(signal));
}

const invitation = () =>
  empty(
    "The screen is still dark",
    "One rating is enough to start. Or drop an export from Letterboxd, IMDb, MovieLens or Trakt anywhere on this page.",
    importButton(),
  );
