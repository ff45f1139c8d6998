// The first view: films to rate, and the programme that follows from them.

import { get } from "../api.js";
import { offer, undoable } from "../changes.js";
import { button, fill, h } from "../dom.js";
import { card } from "../parts/card.js";
import { filters } from "../parts/filters.js";
import { inForce, moodBox, shortcuts, waysOut } from "../parts/mood.js";
import { importButton } from "../parts/picking.js";
import { whyNot } from "../parts/standing.js";
import { starters } from "../parts/starters.js";
import { empty, goOnAt, live } from "../parts/states.js";
import { called, isYou, onChange, person } from "../person.js";
import { address, onMove, recalled, remember } from "../place.js";
import { listed, members, optionsFor, wish, wishesIn } from "../wishes.js";
import { count, listing, notesOf } from "../words.js";

const PAGE = 10;
const LONGEST = 200;
const SETTLED = 8; // films in a record, from which the starters begin folded away

let refresh; // of the latest list, which an undo may reach from an earlier one

export function tonightView({ overview, signal }) {
  const heading = h("h2", { tabindex: -1 });
  const list = h(".cards", { id: "programme", tabindex: -1 });
  const [head, foot, why] = [h(".head"), h(".foot"), whyNot(signal)];
  const length = () => recalled().n ?? PAGE;

  function follow(show) {
    show(wishesIn());
    onMove(() => show(wishesIn()), signal);
  }

  async function fetch() {
    const wishes = wishesIn();
    const users = members(wishes);
    const isForNobody = users.length === 1 && !person.isKnown;
    heading.textContent = isForNobody ? "Tonight" : `Tonight, for ${listing(users.map(called))}`;
    why.hidden = isForNobody;
    if (isForNobody && !listed(wishes).length) return null;
    const options = { ...optionsFor(wishes), variety: wishes.variety, n: length(), or_popular: true };
    return get("recommend", { ...options, user: isForNobody ? [] : users }).catch((error) => {
      [head, foot].forEach((part) => fill(part));
      throw error;
    });
  }

  function render(answer) {
    const users = members(wishesIn());
    const join = button(".link", "Join them", () => wish({ with: [...users, person.name] }));
    // In a group, the notes say who has no ratings. That has to be read before the list.
    const [above, below] = users.length > 1 ? [answer?.notes, []] : [[], answer?.notes];
    fill(head, !users.some(isYou) && h("p.note", "You are not in this group. ", join), notesOf(above ?? []));
    fill(foot, answer && [notesOf(below), footOf(answer.rows)]);
    if (!answer) return invitation();
    if (!answer.rows.length)
      return empty("Nothing fits all that", "Take away a wish or two, and films will return.");
    return answer.rows.map((film) => card(film, { skip, moreLike }));
  }

  function footOf(rows) {
    const { skipped } = person;
    const restore = () => reload(() => skipped.clear());
    return [
      rows.length === length() &&
        rows.length < LONGEST &&
        h("span", button(".outline", "More films", grow, { "data-key": "more", "data-once": true })),
      skipped.size > 0 && button(".quiet", `Bring back ${count(skipped.size, "skipped film")}`, restore),
    ];
  }

  async function grow() {
    const first = length();
    await reload(() => remember({ n: first + PAGE }));
    goOnAt(list.children[first]);
  }

  function moreLike({ movie_id: id }) {
    wish({ like: [id] });
    heading.focus({ preventScroll: true });
    heading.scrollIntoView();
  }

  refresh = live(list, fetch, render, waysOut);
  onChange(refresh, signal);
  onMove(refresh, signal);
  return [
    welcome(signal),
    opening(overview, signal),
    h(
      "section.programme",
      heading,
      overview.has_subjects && moodBox(follow),
      panel(overview, follow, list),
      h(".films", inForce(follow), head, list, foot, why),
    ),
  ];
}

function skip({ movie_id: id, title }) {
  const { skipped } = person;
  reload(() => skipped.add(id));
  offer(
    undoable({
      message: `${title} can wait for another night.`,
      run: () => reload(() => skipped.delete(id)),
    }),
  );
}

function reload(change) {
  change();
  return address().view ? Promise.resolve() : refresh();
}

/** Where there is no room beside the list, the filters fold away above it. */
function panel(overview, follow, list) {
  const toggle = button(".chip.unfold", "Filters", () => unfold(toggle.ariaExpanded === "false"), {
    "aria-expanded": "false",
    "aria-controls": "filters",
  });
  const unfold = (isOpen) => (toggle.ariaExpanded = String(isOpen));
  const show = () => {
    unfold(false);
    list.focus({ preventScroll: true });
    toggle.scrollIntoView();
  };
  return [
    h(".chips.lists", shortcuts(overview, follow), toggle),
    h(
      "section.filters",
      { id: "filters", "aria-label": "Filters" },
      filters(overview, follow),
      button(".solid", "Show the films", show),
    ),
  ];
}

function welcome(signal) {
  if (person.isKnown) return h("h1.unseen", "Tonight");
  const header = h(
    "header.welcome",
    h("h1", "Something to watch tonight, ", h("em", "and the reason why.")),
    h("p.lede", "Rate a few films you know. The list follows every rating, and shows its working."),
  );
  onChange(() => header.classList.toggle("heeded", person.isKnown), signal);
  return header;
}

/** The starters are fetched once they are on show. */
function opening(overview, signal) {
  const element = h("details.starters", { ontoggle: unfold }, h("summary", "Rate films you know"));
  element.open = recalled().starters ?? person.record.length < SETTLED;

  function unfold() {
    if (signal.aborted) return;
    remember({ starters: element.open });
    if (element.open && element.children.length === 1) element.append(h("div", starters(overview, signal)));
  }

  let size = person.record.length;
  const foldAfterImport = () => {
    if (person.record.length >= size + SETTLED) element.open = false;
    size = person.record.length;
  };
  unfold();
  onChange(foldAfterImport, signal);
  return element;
}

const invitation = () =>
  empty(
    "The screen is still dark",
    "One rating is enough to start. Or drop an export from Letterboxd, IMDb, MovieLens or Trakt anywhere on this page.",
    h(".ways", importButton()),
  );
