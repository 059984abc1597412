// Guides and marks. Their labels are elements, so that they can be read aloud, and found.
import type uPlot from "uplot";

import { themeColor } from "../theme";
import type { Line, Plot, Range } from "./plot";

const LABEL_HEIGHT = 16;
const LABEL_PADDING = 4;
const MARK_ROWS = [0, 1, 2, 3];
/** Marks that are closer than this are drawn as one. */
const MARK_SPACE = 4;

/** In CSS pixels, from the plot's corner. */
interface Box {
  left: number;
  top: number;
  width: number;
}

const overlap = (one: Box, other: Box): boolean =>
  Math.abs(one.top - other.top) < LABEL_HEIGHT &&
  one.left < other.left + other.width &&
  other.left < one.left + one.width;

function labelElement(text: string, color: string, { left, top, width }: Box): HTMLElement {
  const element = document.createElement("span");
  element.className = "label";
  element.textContent = text;
  element.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; color: var(--${color})`;
  return element;
}

function hidesData(chart: uPlot, lines: Line[], { left, top, width }: Box): boolean {
  const [low, high] = [chart.posToVal(top + LABEL_HEIGHT, "y"), chart.posToVal(top, "y")];
  const [first, last] = [chart.posToIdx(left), chart.posToIdx(left + width)];
  return lines.some(({ values }) =>
    values.slice(first, last + 1).some((y) => y !== null && y >= low && y <= high),
  );
}

export function annotate(chart: uPlot, { lines, guides = [], marks = [] }: Plot): void {
  const { ctx: canvas, bbox, over } = chart;
  const unit = devicePixelRatio;
  const [right, bottom] = [bbox.width / unit, bbox.height / unit];
  const taken: Box[] = [];

  function rule(from: Range, to: Range, color: string): void {
    canvas.strokeStyle = themeColor(color)();
    canvas.beginPath();
    canvas.moveTo(...from);
    canvas.lineTo(...to);
    canvas.stroke();
  }
  /** At the first of the places that is free, if any is, and clear of the data if it can be. */
  function label(text: string, color: string, places: (width: number) => Range[]): HTMLElement[] {
    const width = Math.min(canvas.measureText(text).width + 2 * LABEL_PADDING + 1, right);
    const free = places(width)
      .map(([left, top]) => ({
        left: Math.max(left, 0),
        top: Math.min(Math.max(top, 0), bottom - LABEL_HEIGHT),
        width,
      }))
      .filter((place) => !taken.some((other) => overlap(place, other)));
    const box = free.find((place) => !hidesData(chart, lines, place)) ?? free[0];
    if (!box) return [];
    taken.push(box);
    return [labelElement(text, color, box)];
  }

  canvas.save();
  canvas.setTransform(unit, 0, 0, unit, bbox.left, bbox.top);
  canvas.font = "11px system-ui, sans-serif";
  canvas.lineWidth = 1;
  canvas.setLineDash([4, 4]);
  const ofGuides = guides.flatMap(({ y, label: text, labelBelow }) => {
    const top = chart.valToPos(y, "y");
    if (!(top >= 0 && top <= bottom)) return [];
    rule([0, top], [right, top], "muted");
    const sides = [top - LABEL_HEIGHT - 1, top + 1];
    if (labelBelow) sides.reverse();
    return label(text, "muted", (width) =>
      sides.flatMap((side) => [0, right - width].map((left): Range => [left, side])),
    );
  });
  const drawn = new Set<number>();
  const ofMarks = marks.flatMap(({ x, label: text, color }) => {
    const left = chart.valToPos(x, "x");
    if (!(left >= 0 && left <= right)) return [];
    const column = Math.round(left / MARK_SPACE);
    if (!drawn.has(column)) rule([left, 0], [left, bottom], color);
    drawn.add(column);
    return label(text, color, (width) =>
      MARK_ROWS.map((row) => [left + width > right ? left - width : left + 1, row * LABEL_HEIGHT]),
    );
  });
  canvas.restore();

  over.querySelectorAll(".label").forEach((old) => old.remove());
  over.append(...ofGuides, ...ofMarks);
}
