// A control with `data-once` acts on a film, and the next film then slides under the pointer or the focus.
// So a second press in the same place is dropped, until the page has stood still long enough to be read.

const DOUBLE_MS = 500;
const READ_MS = 300;
const NEAR = { touch: 24, other: 8 }; // pixels
let last = null;

export function ignoreDoublePresses() {
  addEventListener("click", onclick, true);
  addEventListener("keydown", onkeydown, true);
  addEventListener("settled", () => last && (last.until = Math.max(last.until, performance.now() + READ_MS)));
}

function onclick(event) {
  const { clientX: x, clientY: y, pointerType, detail, target } = event;
  const isOnce = Boolean(target.closest("[data-once]"));
  // A key's click is at the window's corner, and the focus has moved on to a control of the same kind.
  const isNear =
    last && Math.hypot(x - last.x, y - last.y) <= (NEAR[pointerType] ?? NEAR.other) && (detail || isOnce);
  const isMoving = () => document.querySelector("[aria-busy=true], .saving");
  if (isNear && (detail === 2 || performance.now() < last.until || isMoving())) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    last = isOnce && { x, y, until: performance.now() + DOUBLE_MS };
  }
}

function onkeydown(event) {
  if (!["Enter", " "].includes(event.key)) last = null;
  else if (event.repeat && last) event.preventDefault();
}
