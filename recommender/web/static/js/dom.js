// Building and replacing elements. A string only ever becomes a text node, so no text can become markup.

/** h("a.quiet", { href, onclick, "--fill": 0.5 }, "text", child). Null and false are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  return dress(element, rest);
}

export function svg(tag, ...rest) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), rest);
}

export function button(selector, label, onclick, attributes = {}) {
  return h(`button${selector}`, { type: "button", onclick, ...attributes }, label);
}

/** `options` are values, or an object of values and their labels. `any` labels the choice of none. */
export function select(attributes, any, options, onchange) {
  const pairs = Array.isArray(options) ? options.map((value) => [value, value]) : Object.entries(options);
  const items = [["", any], ...pairs].map(([value, label]) => h("option", { value }, label));
  return h("select", { onchange, ...attributes }, items);
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form${selector}`, { onsubmit }, children);
}

/**
 * Replace an element's children, and keep the focus on the control that has the same `data-key`:
 * in the child with the same `data-id`, or else in the one that took its place.
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const place = [...parent.children].findIndex((child) => child.contains(focused));
  const id = parent.children[place]?.dataset.id;
  const wanted = present(children);
  if (wanted.length === 1 && wanted[0] === parent.firstChild && parent.childNodes.length === 1) return;
  parent.replaceChildren(...wanted);
  if (place < 0) return;

  const now = [...parent.children];
  const heir = now.find((child) => id && child.dataset.id === id) ?? now[place] ?? now.at(-1);
  const key = focused.closest("[data-key]")?.dataset.key;
  const control = focused.isConnected ? focused : heir?.querySelector(`[data-key="${key}"]`);
  (control ?? parent.closest("dialog") ?? document.querySelector("main")).focus({ preventScroll: true });
}

/** A modal dialog, which leaves the page when it closes, or when a link or Back leads elsewhere. */
export function dialog(title, ...children) {
  const element = h(
    "dialog",
    { "aria-label": title, tabindex: -1, onclose: () => element.remove() },
    h("h2", title),
    children,
  );
  document.body.append(element);
  element.showModal();
  addEventListener("hashchange", () => element.close(), { once: true });
  return element;
}

export const isTyping = (event) => event.target.matches("input:not([type=range]), select");

const isPresent = (value) => value != null && value !== false;
const present = (children) => children.flat(Infinity).filter(isPresent);

function dress(element, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(rest));
  return element;
}
