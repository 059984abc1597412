// Where each frame goes, and which one an arrow key leads to.
import { callersOf, type Frame, type Side } from "./tree";

export interface Box {
  frame: Frame;
  row: number;
  /** These two are fractions of the graph's width. */
  left: number;
  width: number;
  /** For a caller of the zoom, which is wider than it is drawn: how many more its row stands for. */
  folded?: number;
}

const CALLERS_SHOWN = 2;

/** The root and the nearest callers. A long chain would push what matters off the screen. */
function callerBoxes(zoom: Frame): Box[] {
  const callers = callersOf(zoom).reverse();
  const folded = callers.splice(1, callers.length - 1 - CALLERS_SHOWN).length;
  return callers.map((frame, row) => ({
    frame,
    row,
    left: 0,
    width: 1,
    folded: row === 1 ? folded : 0,
  }));
}

/** In preorder, so each row's boxes come from left to right. */
export function layOut(zoom: Frame, side: Side): Box[] {
  const boxes = callerBoxes(zoom);
  function place(frame: Frame, row: number, left: number, width: number): void {
    boxes.push({ frame, row, left, width });
    for (const child of frame.children.filter((one) => one[side] > 0)) {
      const share = child[side] / zoom[side];
      place(child, row + 1, left, share);
      left += share;
    }
  }
  place(zoom, boxes.length, 0, 1);
  return boxes;
}

/** Nothing at an edge, or for any other key. */
export function neighbour(boxes: Box[], from: Frame, key: string): Frame | undefined {
  const row = boxes.find(({ frame }) => frame === from)?.row;
  const inRow = boxes.filter((box) => box.row === row).map(({ frame }) => frame);
  switch (key) {
    case "ArrowUp":
      return from.parent;
    case "ArrowDown":
      return boxes.find(({ frame }) => frame.parent === from)?.frame;
    case "ArrowLeft":
      return inRow[inRow.indexOf(from) - 1];
    case "ArrowRight":
      return inRow[inRow.indexOf(from) + 1];
    case "Home":
      return inRow[0];
    case "End":
      return inRow.at(-1);
  }
}
