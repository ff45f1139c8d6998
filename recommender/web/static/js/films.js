// What is known of single films. It is asked for once.

import { get } from "./api.js";

const known = new Map();

export async function filmOf(id) {
  if (!known.has(id)) known.set(id, (await get("film", { movie_id: id })).rows[0]);
  return known.get(id);
}
