import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { formatAmount, formatTick } from "./format";
import { themeColor } from "./theme";

type Values = (number | null)[];

export interface Line {
  label: string;
  values: Values;
  /** The name of a colour in the style sheet. */
  color?: string;
  dashed?: boolean;
  bars?: boolean;
}

export interface Mark {
  x: number;
  label: string;
  color: string;
}

export interface Plot {
  x: number[];
  /** What the legend calls x. */
  xName: string;
  tickLabel?: (x: number) => string;
  hoverLabel?: (x: number) => string;
  lines: Line[];
  band?: { label: string; low: Values; high: Values };
  /** Labelled lines across the plot, and down it. */
  guides?: { y: number; label: string; labelBelow?: boolean }[];
  marks?: Mark[];
  /** By default, y starts at 0. */
  scale?: "fitted" | "log";
}

export type Range = [number, number];

const TICK_SPACE = 84;
const LABEL_HEIGHT = 15;

function seriesOf({ label, color = "line", dashed, bars }: Line): uPlot.Series {
  const stroke = themeColor(color);
  const value = (_plot: uPlot, y: number | null): string => (y === null ? "–" : formatAmount(y));
  if (bars) {
    const paths = uPlot.paths.bars?.({ size: [0.85, 60] });
    return { label, value, stroke, fill: stroke, paths, points: { show: false } };
  }
  const dash = dashed ? [6, 5] : undefined;
  return {
    label,
    value,
    stroke,
    dash,
    width: 2,
    spanGaps: true,
    points: { size: 5, fill: stroke },
  };
}

function yRange(plot: Plot, least: number, most: number): Range {
  // A guide far above the data would flatten it, unless the scale is logarithmic.
  const guides = (plot.guides ?? [])
    .map(({ y }) => y)
    .filter((y) => plot.scale === "log" || y < 4 * most);
  const [low, high] = [Math.min(least, ...guides), Math.max(most, ...guides)];
  if (plot.scale === "log") return [low / 1.4, high * 1.4];
  const margin = Math.max(0.18 * (high - low), 0.03 * Math.abs(high)) || 1;
  const floor = low < 0 ? low - margin : Math.max(low - margin, 0);
  return [plot.scale === "fitted" ? floor : Math.min(low, 0), high + margin];
}

/** Marks too close together to tell apart are drawn as one. */
function drawAnnotations(chart: uPlot, plot: Plot): void {
  const { ctx: canvas, bbox } = chart;
  const unit = devicePixelRatio;
  const [right, bottom] = [bbox.left + bbox.width, bbox.top + bbox.height];
  function rule(from: Range, to: Range, color: string): void {
    canvas.strokeStyle = canvas.fillStyle = themeColor(color)();
    canvas.beginPath();
    canvas.moveTo(...from);
    canvas.lineTo(...to);
    canvas.stroke();
  }
  canvas.save();
  canvas.font = `${11 * unit}px system-ui, sans-serif`;
  canvas.lineWidth = unit;
  canvas.textBaseline = "bottom";
  canvas.textAlign = "left";
  canvas.setLineDash([4 * unit, 4 * unit]);
  for (const { y, label, labelBelow } of plot.guides ?? []) {
    const top = chart.valToPos(y, "y", true);
    if (top < bbox.top || top > bottom) continue;
    rule([bbox.left, top], [right, top], "muted");
    canvas.fillText(label, bbox.left + 6 * unit, top + (labelBelow ? LABEL_HEIGHT : -2) * unit);
  }

  const rowEnds = [0, 0, 0];
  let last = -Infinity;
  for (const { x, label, color } of plot.marks ?? []) {
    const left = chart.valToPos(x, "x", true);
    if (left < bbox.left || left > right || (left > last && left - last < 4 * unit)) continue;
    last = left;
    rule([left, bbox.top], [left, bottom], color);
    const width = canvas.measureText(label).width + 8 * unit;
    const start = left + width > right ? left - width : left;
    const row = rowEnds.findIndex((end) => end <= start);
    if (row < 0) continue;
    rowEnds[row] = start + width;
    canvas.fillText(label, start + 4 * unit, bbox.top + (row + 1) * LABEL_HEIGHT * unit);
  }
  canvas.restore();
}

/** At most as many of the plot's own x as have room, always with the last in view. */
function ticksOf(chart: uPlot, plot: Plot, least: number, most: number): number[] {
  const shown = plot.x.filter((x) => x >= least && x <= most);
  const every = Math.ceil((shown.length * TICK_SPACE) / chart.width);
  return shown.filter((_x, index) => (shown.length - 1 - index) % every === 0);
}

function pointsPerPixel(chart: uPlot): number {
  const [first = 0, last = 0] = chart.series[0]?.idxs ?? [];
  return (last - first) / chart.width;
}

/** Hairlines show more of a crowded plot, and without a GPU they draw several times faster. */
function thinIfCrowded(chart: uPlot, lines: Line[]): void {
  lines.forEach(({ bars }, index) => {
    if (!bars) chart.series[index + 1]!.width = pointsPerPixel(chart) > 0.3 ? 1 : 2;
  });
}

/** With a point in every pixel, the line would hide the band anyway. */
const bandFill = (chart: uPlot): string => (pointsPerPixel(chart) > 1 ? "" : themeColor("band")());

/** 1, 2, 5, 10 and so on, for a logarithmic axis. */
function roundNumbers(_chart: uPlot, _axis: number, least: number, most: number): number[] {
  const steps = most / least > 1e4 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = 10 ** Math.floor(Math.log10(least)); power > 0 && power <= most; power *= 10) {
    ticks.push(...steps.map((step) => step * power));
  }
  return ticks.filter((tick) => tick >= least && tick <= most);
}

function optionsOf(
  plot: Plot,
  onZoom?: (range: Range) => void,
): Omit<uPlot.Options, "width" | "height"> {
  const { tickLabel = formatAmount, hoverLabel = tickLabel, band, lines } = plot;
  const axis: uPlot.Axis = {
    stroke: themeColor("muted"),
    grid: { stroke: themeColor("rule"), width: 1 },
    ticks: { show: false },
  };
  const edge = (side: string): uPlot.Series => ({
    ...seriesOf({ label: `${band?.label} ${side}`, values: [], color: "band" }),
    width: 0,
    points: { show: false },
  });
  const padding = ((plot.x[1] ?? 1) - (plot.x[0] ?? 0)) / 2;
  return {
    padding: [10, 26, 0, 0],
    cursor: {
      y: false,
      drag: { x: Boolean(onZoom), setScale: false, dist: 8 },
      bind: { dblclick: () => null },
    },
    legend: {
      markers: { dash: (_chart, index) => (lines[index - 1]?.dashed ? "dashed" : "solid") },
    },
    scales: {
      x: { time: false, range: (_chart, least, most) => [least - padding, most + padding] },
      y: {
        distr: plot.scale === "log" ? 3 : 1,
        range: (_chart, least, most) => yRange(plot, least, most),
      },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: 30,
        splits: (chart, _axis, least, most) => ticksOf(chart, plot, least, most),
        values: (_chart, ticks) => ticks.map(tickLabel),
      },
      {
        ...axis,
        size: 50,
        ...(plot.scale === "log" && { splits: roundNumbers, filter: (_chart, ticks) => ticks }),
        values: (_chart, ticks) =>
          ticks.map((y: number | null) => (y === null ? "" : formatTick(y))),
      },
    ],
    series: [
      {
        label: plot.xName,
        value: (_chart, x: number | null) => (x === null ? "–" : hoverLabel(x)),
      },
      ...lines.map(seriesOf),
      ...(band ? [edge("from"), edge("to")] : []),
    ],
    bands: band ? [{ series: [lines.length + 2, lines.length + 1], fill: bandFill }] : [],
    hooks: {
      drawClear: [(chart) => thinIfCrowded(chart, lines)],
      draw: [(chart) => drawAnnotations(chart, plot)],
      setSelect: [
        (chart) => {
          const { left, width } = chart.select;
          chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          if (width > 0) onZoom?.([chart.posToIdx(left), chart.posToIdx(left + width)]);
        },
      ],
    },
  };
}

interface ChartProps {
  /** For those who cannot see it. */
  name: string;
  /** Memoise it: a new one redraws the chart from scratch. */
  plot: Plot;
  height?: number;
  /** The range of x to show. */
  zoom?: Range;
  onZoom?: (indexes: Range) => void;
  onPick?: (index: number, event: MouseEvent) => void;
}

export function Chart(props: ChartProps): JSX.Element {
  const { name, plot, height = 240, zoom } = props;
  const host = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const element = host.current!;
    const size = (): { width: number; height: number } => ({ width: element.clientWidth, height });
    const columns = [
      ...plot.lines.map(({ values }) => values),
      ...(plot.band ? [plot.band.low, plot.band.high] : []),
    ];
    const onZoom = props.onZoom && ((range: Range) => latest.current.onZoom?.(range));
    const made = new uPlot(
      { ...optionsOf(plot, onZoom), ...size() },
      [plot.x, ...columns],
      element,
    );
    chart.current = made;
    made.over.addEventListener("click", (event) => {
      if (typeof made.cursor.idx === "number") latest.current.onPick?.(made.cursor.idx, event);
    });
    const repaint = (): void => made.redraw(false);
    addEventListener("themechange", repaint);
    const resizing = new ResizeObserver(
      () => made.width === element.clientWidth || made.setSize(size()),
    );
    resizing.observe(element);
    return () => {
      removeEventListener("themechange", repaint);
      resizing.disconnect();
      made.destroy();
    };
  }, [plot]);

  const [min = plot.x[0] ?? 0, max = plot.x.at(-1) ?? 0] = zoom ?? [];
  useLayoutEffect(() => chart.current?.setScale("x", { min, max }), [plot, min, max]);

  return (
    <div
      ref={host}
      class={props.onPick ? "chart pickable" : "chart"}
      role="group"
      aria-label={name}
    />
  );
}
