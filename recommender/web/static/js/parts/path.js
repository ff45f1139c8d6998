// Draws why a film is suggested. CSS places the labels, across or down, and the SVG joins them where they fall.

import { get, ref } from "../api.js";
import { fill, h, svg } from "../dom.js";
import { graphOf } from "./path-graph.js";

const genres = new Map(); // by film

export function path(film) {
  const figure = h("figure.path");
  const ids = [...new Set(film.paths.flatMap((reason) => reason.films))];
  const draw = () => {
    const graph = graphOf(film, new Map(ids.map((id) => [id, genres.get(id) ?? []])));
    fill(figure, diagram(graph), legend(graph));
  };
  const unknown = ids.filter((id) => !genres.has(id));
  if (unknown.length)
    Promise.allSettled(unknown.map(learnGenres)).then(draw); // the path stands without them
  else draw();
  return figure;
}

async function learnGenres(id) {
  const { rows } = await get("genres", { movie: ref(id) });
  genres.set(id, rows[0].listed);
}

function diagram({ nodes, links, text }) {
  const boxes = new Map(nodes.map((node) => [node, box(node)]));
  const ranks = [0, 1, 2, 3]
    .map((rank) => nodes.filter((node) => node.rank === rank).map((node) => boxes.get(node)))
    .filter((rank) => rank.length);
  const wires = svg("svg", { "aria-hidden": "true" });
  const element = h(
    ".diagram",
    { role: "img", "aria-label": text },
    wires,
    ranks.map((rank) => h(".tier", rank)),
  );

  const observer = new ResizeObserver(() => {
    if (!element.isConnected) return observer.disconnect();
    const isDown = getComputedStyle(element).flexDirection === "column";
    const lesserFirst = links.toSorted((a, b) => Boolean(b.isLesser) - Boolean(a.isLesser));
    fill(
      wires,
      lesserFirst.map((link) => wire(link, boxes, wires.getBoundingClientRect(), isDown)),
    );
  });
  for (const watched of [element, ...boxes.values()]) observer.observe(watched);
  return element;
}

function box({ kind, label, caption }) {
  return h(`.node.${kind}`, h("span", label), caption && h("small", caption));
}

/** Straight out of one tier, a curve across the gap, and straight into the next, so that no label is crossed. */
function wire({ from, to, isLesser }, boxes, origin, isDown) {
  const [start, end, side, breadth] = isDown
    ? ["top", "bottom", "left", "width"]
    : ["left", "right", "top", "height"];
  const measure = (element) => {
    const rect = element.getBoundingClientRect();
    const middle = rect[side] + rect[breadth] / 2 - origin[side];
    return { start: rect[start] - origin[start], end: rect[end] - origin[start], middle };
  };
  const [a, b] = [from, to].map((node) => measure(boxes.get(node)));
  const [leaves, arrives] = [
    measure(boxes.get(from).parentNode).end,
    measure(boxes.get(to).parentNode).start,
  ];
  const half = (leaves + arrives) / 2;
  const at = (along, { middle }) => (isDown ? `${middle},${along}` : `${along},${middle}`);
  const d = `M${at(a.end, a)} L${at(leaves, a)} C${at(half, a)} ${at(half, b)} ${at(arrives, b)} L${at(b.start, b)}`;
  return svg("path", isLesser ? { d, class: "lesser" } : { d, pathLength: 1, "--rank": from.rank });
}

function legend({ links }) {
  const hasLesser = links.some((link) => link.isLesser);
  return h("figcaption", h("span", "the reasons"), hasLesser && h("span.lesser", "genres in common"));
}
