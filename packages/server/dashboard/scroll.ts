// The browser restores a scroll position before a page has its data, and so too soon.

const KEY = "spotcheck:scroll:";
let restoring: ResizeObserver | undefined;

export function manageScroll(): void {
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => rememberScroll(location.href));
  for (const name of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(name, () => restoring?.disconnect(), { passive: true });
  }
}

export function rememberScroll(url: string): void {
  restoring?.disconnect();
  sessionStorage.setItem(KEY + url, String(scrollY));
}

/** Goes back to where the reader left this address, as soon as the page is tall enough. */
export function restoreScroll(): void {
  const top = Number(sessionStorage.getItem(KEY + location.href));
  restoring = new ResizeObserver(() => scrollTo(0, top));
  restoring.observe(document.body);
}

/** Marks this entry of the history. True if it was marked before: by Back, Forward or a reload. */
export function wasVisited(): boolean {
  const wasMarked = history.state === "visited";
  history.replaceState("visited", "");
  return wasMarked;
}
