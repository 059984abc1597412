// A plot in uPlot's terms.
import uPlot from "uplot";

import { formatAmount, formatTick } from "../format";
import { themeColor } from "../theme";
import { annotate } from "./annotations";
import type { Line, Plot, Range } from "./plot";

const TICK_SPACE = 84;

const POINT_SPACE = 10;

/** Counts only the values, since a history may be mostly gaps, which its line spans. */
const hasRoomForPoints = (
  values: Line["values"],
  chart: uPlot,
  first: number,
  last: number,
): boolean =>
  values.slice(first, last + 1).filter((y) => y !== null).length * POINT_SPACE < chart.width;

/** The pointer takes the nearest x in view that has a value. */
function nearestWithValue(chart: uPlot, lines: Line[], index: number): number {
  const [first = 0, last = 0] = chart.series[0]?.idxs ?? [];
  const hasValue = (at: number): boolean =>
    at >= first && at <= last && lines.some(({ values }) => values[at] !== null);
  for (let away = 0; away <= last - first; away++) {
    const found = [index - away, index + away].find(hasValue);
    if (found !== undefined) return found;
  }
  return index;
}

function seriesOf({ label, values, color = "line", dashed, bars }: Line): uPlot.Series {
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
    points: {
      size: 5,
      fill: stroke,
      show: (chart, _series, first, last) => hasRoomForPoints(values, chart, first, last),
    },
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

export function optionsOf(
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
      dataIdx: (chart, _series, index) => nearestWithValue(chart, lines, index),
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
      draw: [(chart) => annotate(chart, plot)],
      setSelect: [
        (chart) => {
          const { left, width } = chart.select;
          chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          if (width > 0) onZoom?.([chart.posToVal(left, "x"), chart.posToVal(left + width, "x")]);
        },
      ],
    },
  };
}
