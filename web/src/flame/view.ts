// What the reader is looking at, and each way to move it.
import { callersOf, type Frame, type Side } from "./tree";

export interface View {
  /** Whose totals give the widths. */
  side: Side;
  /** It fills the width. */
  zoom: Frame;
  /** The zooms to go back to, oldest first. */
  earlier: Frame[];
  /** The keyboard's place: the zoom, or a frame beneath it. */
  cursor: Frame;
}

/** A frame is shown among its callers for as long as it stays this wide, and this near the top. */
const LEAST_SHARE = 0.15;
const MOST_ROWS_ABOVE = 6;

export const wholeView = (root: Frame): View => ({
  side: root.head > 0 ? "head" : "base",
  zoom: root,
  earlier: [],
  cursor: root,
});

const isWithin = (frame: Frame, zoom: Frame): boolean =>
  frame === zoom || callersOf(frame).includes(zoom);

/** Itself or its nearest caller that has any width on that side. */
const visible = (frame: Frame, side: Side): Frame =>
  frame[side] > 0 || !frame.parent ? frame : visible(frame.parent, side);

export const zoomTo = (view: View, zoom: Frame): View => ({
  ...view,
  zoom,
  earlier: zoom === view.zoom ? view.earlier : [...view.earlier, view.zoom],
  cursor: zoom,
});

export function goBack(view: View): View {
  const zoom = visible(view.earlier.at(-1) ?? view.zoom, view.side);
  const cursor = isWithin(view.cursor, zoom) ? view.cursor : zoom;
  return { ...view, zoom, earlier: view.earlier.slice(0, -1), cursor };
}

export const withSide = (view: View, side: Side): View => ({
  ...view,
  side,
  zoom: visible(view.zoom, side),
  cursor: visible(view.cursor, side),
});

/** Zooms out if the frame is above the zoom. */
export const moveTo = (view: View, cursor: Frame): View =>
  isWithin(cursor, view.zoom) ? { ...view, cursor } : zoomTo(view, cursor);

/** Zooms to where the frame is plain to see, on the other side if it has no width on this one. */
export function reveal(view: View, frame: Frame): View {
  const side = frame[view.side] > 0 ? view.side : frame.head > 0 ? "head" : "base";
  const zoom = callersOf(frame)
    .slice(0, MOST_ROWS_ABOVE)
    .findLast((caller) => frame[side] >= LEAST_SHARE * caller[side]);
  return withSide({ ...zoomTo(view, zoom ?? frame), cursor: frame }, side);
}
