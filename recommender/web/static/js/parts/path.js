// Draws why a film is suggested. CSS places the labels, and the SVG joins them where they fall.

import { fill, h, svg } from "../dom.js";
import { filmOf } from "../films.js";
import { graphOf } from "./path-graph.js";

export function path(film) {
  const figure = h("figure.path");
  const ids = [...new Set(film.paths.flatMap((reason) => reason.films))];
  const withGenres = async (id) => [id, (await filmOf(id).catch(() => null))?.genres ?? []];
  Promise.all(ids.map(withGenres)).then((genres) => {
    const graph = graphOf(film, new Map(genres));
    fill(figure, diagram(graph), legend(graph));
  });
  return figure;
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
    const shown = links.filter(({ from }) => boxes.get(from).offsetParent); // a phone has no room for who
    const lesserFirst = shown.toSorted((a, b) => Boolean(b.isLesser) - Boolean(a.isLesser));
    fill(
      wires,
      lesserFirst.map((link) => wire(link, boxes, wires.getBoundingClientRect())),
    );
  });
  for (const watched of [element, ...boxes.values()]) observer.observe(watched);
  return element;
}

function box({ kind, label, caption }) {
  return h(`.node.${kind}`, h("span", label), caption && h("small", caption));
}

/** Straight out of one tier, a curve across the gap, and straight into the next, so that no label is crossed. */
function wire({ from, to, isLesser }, boxes, origin) {
  const measure = (element) => {
    const { left, right, top, height } = element.getBoundingClientRect();
    return { start: left - origin.left, end: right - origin.left, middle: top + height / 2 - origin.top };
  };
  const [a, b] = [from, to].map((node) => measure(boxes.get(node)));
  const [leaves, arrives] = [
    measure(boxes.get(from).parentNode).end,
    measure(boxes.get(to).parentNode).start,
  ];
  const half = (leaves + arrives) / 2;
  const at = (along, { middle }) => `${along},${middle}`;
  const d = `M${at(a.end, a)} L${at(leaves, a)} C${at(half, a)} ${at(half, b)} ${at(arrives, b)} L${at(b.start, b)}`;
  return svg("path", isLesser ? { d, class: "lesser" } : { d, pathLength: 1, "--rank": from.rank });
}

function legend({ links }) {
  const hasLesser = links.some((link) => link.isLesser);
  return h("figcaption", h("span", "the reasons"), hasLesser && h("span.lesser", "genres in common"));
}
