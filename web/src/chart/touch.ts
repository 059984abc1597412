// uPlot follows only a mouse. One finger drags out a range as that does, and two pinch.
import type uPlot from "uplot";

import type { Range } from "./plot";

/** Any less is a tap. */
const LEAST_DRAG = 12;

interface Finger {
  /** In pixels from the plot's left. */
  start: number;
  now: number;
  /** The x that was under it at the start. */
  x: number;
}

/** The range of x that keeps each finger on what it first touched. */
function pinched(one: Finger, other: Finger, width: number): Range {
  const perPixel = Math.abs(other.x - one.x) / Math.max(Math.abs(other.now - one.now), LEAST_DRAG);
  const least = (one.x + other.x - perPixel * (one.now + other.now)) / 2;
  return [least, least + perPixel * width];
}

export function zoomByTouch(chart: uPlot, onZoom: (range: Range) => void): void {
  const { over } = chart;
  const fingers = new Map<number, Finger>();
  const placeOf = (event: PointerEvent): number =>
    event.clientX - over.getBoundingClientRect().left;

  function wanted(): Range | undefined {
    const [one, other] = fingers.values();
    if (one && other) return pinched(one, other, over.clientWidth);
    if (!one || Math.abs(one.now - one.start) < LEAST_DRAG) return undefined;
    const x = chart.posToVal(one.now, "x");
    return [Math.min(one.x, x), Math.max(one.x, x)];
  }
  function shade(range: Range | undefined): void {
    const [left = 0, right = 0] = (range ?? []).map((x) =>
      Math.min(Math.max(chart.valToPos(x, "x"), 0), over.clientWidth),
    );
    chart.setSelect({ left, width: right - left, top: 0, height: over.clientHeight }, false);
  }
  function end({ type }: PointerEvent): void {
    if (fingers.size === 0) return;
    const range = wanted();
    fingers.clear();
    shade(undefined);
    if (range && type === "pointerup") onZoom(range);
  }

  over.classList.add("zoomable");
  over.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "touch") return;
    const start = placeOf(event);
    fingers.set(event.pointerId, { start, now: start, x: chart.posToVal(start, "x") });
  });
  over.addEventListener("pointermove", (event) => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    finger.now = placeOf(event);
    shade(wanted());
  });
  over.addEventListener("pointerup", end);
  over.addEventListener("pointercancel", end);
}
