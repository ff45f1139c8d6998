// What the page calls those who are watching, in headings and in the server's reasons.

import { person } from "./person.js";

const SUBJECT = /(?<=^because |, which |\d films ).+?(?= liked| watched)/;

export const called = (name) =>
  name === person.name ? "you" : /^\d+$/.test(name) ? `user\u00a0${name}` : name;

/** The film with each reason's `who` as the page calls them. To one user, the server says "you". */
export function attributed(film, users) {
  const paths = film.paths.map((reason) => {
    const name = users.length > 1 ? users.find((user) => user === reason.who) : users[0];
    if (!name) return { ...reason, who: "one of you" };
    return { ...reason, who: called(name), text: reason.text.replace(SUBJECT, () => called(name)) };
  });
  return { ...film, paths };
}
