// Where the user is: the address, and what Back should find there again.

const SCROLL_MS = 150;
let timer;

/** #/?genre=Drama, #/taste, #/films or #/film?id=47 */
export function address() {
  const [, view, parameters] = location.hash.match(/^#?\/?([^?]*)(.*)/);
  return { view, parameters: new URLSearchParams(parameters) };
}

export const onMove = (listener, signal) => addEventListener("hashchange", listener, { signal });

/** What was remembered with this entry of the browser's history. */
export const recalled = () => history.state ?? {};

export const remember = (fields) => history.replaceState({ ...recalled(), ...fields }, "");

/** If this entry was visited before, return to where it was left, once `main` has its content. */
export async function returnToPlace(main) {
  const [{ scroll, link }, hash] = [recalled(), location.hash];
  if (scroll === undefined) return;
  await new Promise((resolve) => setTimeout(resolve)); // so that the view has heard of the move too
  while (main.querySelector("[aria-busy=true]"))
    await new Promise((resolve) => addEventListener("settled", resolve, { once: true }));
  if (hash !== location.hash) return;
  scrollTo(0, scroll);
  main.querySelectorAll("a")[link]?.focus({ preventScroll: true });
}

history.scrollRestoration = "manual"; // the browser would do it before the content is there
addEventListener("popstate", () => clearTimeout(timer)); // or it would write to the entry that Back leads to
addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(() => remember({ scroll: scrollY }), SCROLL_MS);
});
addEventListener(
  "click",
  ({ target }) => {
    const link = target.closest("a") ?? target.closest("article")?.querySelector("a");
    if (link) remember({ scroll: scrollY, link: [...document.querySelectorAll("main a")].indexOf(link) });
  },
  true,
);
