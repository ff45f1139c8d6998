// What an import did. Its counts and questions follow the record, so they change with each answer.

import { remove } from "../changes.js";
import { button, fill, h } from "../dom.js";
import { named, onChange, person } from "../person.js";
import { count, label, notesOf, number, opinion } from "../words.js";
import { matchOf, matching } from "./matching.js";

const ASKED = 20; // doubtful rows. The others wait in Your films.
const LISTED = 200; // films under one heading

export function report({ rows: [{ user, skipped, effects }], notes }, signal) {
  const keys = new Set(effects.map(({ row }) => row));
  const own = () => person.record.filter(({ row }) => keys.has(row));
  const doubtful = own().filter((row) => row.standing === "doubtful");
  const asked = new Set(doubtful.slice(0, ASKED).map(({ row }) => row));
  const [figures, questions, links] = [h("ul.figures"), h("ul.doubts"), h("p.links")];

  function draw() {
    const rows = own();
    const [matched, unsure, unmatched] = ["matched", "doubtful", "unmatched"].map(
      (standing) => rows.filter((row) => row.standing === standing).length,
    );
    const counts = Object.entries({ matched, "to check": unsure, unmatched, ...(skipped && { skipped }) });
    const link = (only, text) => h("a.link", { href: `#/films?only=${only}` }, text);
    fill(
      figures,
      counts.map(([name, n]) => h("li", h("strong", number(n)), ` ${name}`)),
    );
    fill(questions, rows.filter(({ row }) => asked.has(row)).map(question));
    fill(
      links,
      doubtful.length > ASKED && link("doubtful", "All rows to check"),
      unmatched > 0 && link("unmatched", "The unmatched rows"),
    );
  }

  draw();
  onChange(draw, signal);
  return [
    figures,
    changes(named(user), effects, signal),
    asked.size > 0 && [h("h3", "Worth a look"), questions],
    links,
    h("details", h("summary", "How it was read"), notesOf(notes)),
  ];
}

const question = (row) =>
  h("li", { "data-id": row.row }, h("div", h("cite", label(row)), matchOf(row)), matching(row));

function changes(user, effects, signal) {
  const [added, replaced, kept, unchanged] = ["added", "replaced", "kept", "unchanged"].map((effect) =>
    effects.filter((each) => each.effect === effect),
  );
  if (added.length === person.record.length)
    return h("p", `The record of ${user} begins with ${count(added.length, "film")}.`);

  /** A film that is removed leaves the list. */
  function group(all, heading, item, note) {
    const [summary, list, rest] = [h("summary"), h("ul"), h("p.note")];
    const line = (film) => h("li", { "data-id": film.row }, h("cite", film.label), item(film));

    function draw() {
      const keys = new Set(person.record.map(({ row }) => row));
      const films = all.filter(({ row }) => keys.has(row));
      fill(summary, `${heading}: ${count(films.length, "film")}`);
      fill(list, films.slice(0, LISTED).map(line));
      fill(rest, films.length > LISTED && `And ${number(films.length - LISTED)} more.`);
    }

    draw();
    onChange(draw, signal);
    return (
      all.length > 0 &&
      h("details.effects", { open: all.length <= 5 }, summary, h("p.note", note), list, rest)
    );
  }

  const had =
    unchanged.length === effects.length ? "all of this" : `${number(unchanged.length)} of these films`;
  return [
    unchanged.length > 0 && h("p", `The record of ${user} had ${had} already.`),
    group(replaced, `Replaced in the record of ${user}`, fromTo),
    group(kept, `Left as ${user} had them`, insteadOf, "The file’s rating is not the later one."),
    group(added, `Added to the record of ${user}`, takeOut, "Any of these that had been removed are back."),
  ];
}

const fromTo = (film) => h("small", `${opinion(film.in_record)} → ${opinion(film.in_file)}`);

const insteadOf = (film) => h("small", `${opinion(film.in_record)}, not the file’s ${film.in_file}`);

const takeOut = ({ row, label: title }) =>
  button(".quiet", "Remove", () => remove({ row, title }), {
    "aria-label": `Remove ${title}`,
    "data-key": "remove",
    "data-once": true,
  });
