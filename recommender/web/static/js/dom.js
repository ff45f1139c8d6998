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
  parent.replaceChildren(...present(children));
  if (place < 0) return;

  const now = [...parent.children];
  const heir = now.find((child) => id && child.dataset.id === id) ?? now[place] ?? now.at(-1);
  const key = focused.closest("[data-key]")?.dataset.key;
  const twin = heir?.querySelector(`[data-key="${key}"]`);
  const control = focused.isConnected ? focused : (twin?.querySelector("[tabindex='0']") ?? twin);
  (control ?? document.querySelector("main")).focus({ preventScroll: true });
}

/** A modal dialog, which leaves the page when it closes. */
export function dialog(title, ...children) {
  const element = h(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    h("h2", title),
    children,
  );
  document.body.append(element);
  element.showModal();
  return element;
}

export const isTyping = (event) => event.target.matches("input:not([type=range])");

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
