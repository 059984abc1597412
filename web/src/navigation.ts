// What a browser does by itself on a site of many pages: where the reader is put on each.
import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

import { address, scrollToRestore } from "./address";

/** A page that still grows by then has changed, and would only jump later. */
const GROWING_MS = 3000;

/** Holds the place against what loads late, until the reader moves. Returns a way to stop. */
function scrollAsItGrows(top: number): () => void {
  scrollTo(0, top);
  if (top === 0) return () => undefined;
  const growing = new ResizeObserver(() => scrollTo(0, top));
  const listening = new AbortController();
  const stop = (): void => {
    growing.disconnect();
    listening.abort();
  };
  growing.observe(document.body);
  for (const move of ["wheel", "pointerdown", "keydown"])
    addEventListener(move, stop, { capture: true, passive: true, signal: listening.signal });
  setTimeout(stop, GROWING_MS);
  return stop;
}

/** A new page is read from its top, and one that Back returns to from where it was left. */
export function useReadingPlace(main: RefObject<HTMLElement>, canFocus: boolean): void {
  const { page, id, base, head, before } = address();
  const view = [page, id, page === "compare" && `${base} ${head}`];
  const focus = (): void => main.current?.focus({ preventScroll: true });
  useEffect(() => {
    if (canFocus) focus();
  }, view);
  useEffect(() => {
    // The link to another page of a list goes with its rows.
    if (canFocus && document.activeElement === document.body) focus();
    return scrollAsItGrows(scrollToRestore());
  }, [...view, before]);
}
