import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { formatAmount } from "./format";

export interface Line {
  label: string;
  values: (number | null)[];
  /** Which colour of the palette; by default, the line's place. */
  color?: number;
  dashed?: boolean;
  /** A limit to read the other lines against, not a measurement. */
  guide?: boolean;
}

export interface Plot {
  x: number[];
  /** What the legend calls x. */
  xName: string;
  tickLabel: (x: number) => string;
  hoverLabel: (x: number) => string;
  lines: Line[];
}

const HEIGHT = 230;
const PALETTE_SIZE = 6;
const TICK_SPACE = 76;

const themeColor = (name: string) => (): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

function seriesOf(line: Line, index: number): uPlot.Series {
  const stroke = themeColor(line.guide ? "muted" : `line-${(line.color ?? index) % PALETTE_SIZE}`);
  return {
    label: line.label,
    stroke,
    width: line.guide ? 1 : 2,
    dash: line.dashed || line.guide ? [6, 5] : undefined,
    points: { show: !line.guide, size: 6, fill: stroke },
    value: (_plot, value: number | null) => (value === null ? "" : formatAmount(value)),
  };
}

function optionsOf(plot: Plot, width: number): uPlot.Options {
  const axis: uPlot.Axis = {
    stroke: themeColor("muted"),
    grid: { stroke: themeColor("rule"), width: 1 },
    ticks: { show: false },
  };
  return {
    width,
    height: HEIGHT,
    padding: [12, 28, 0, 0],
    cursor: { drag: { x: false } },
    legend: {
      markers: { dash: (chart, index) => (chart.series[index]?.dash ? "dotted" : "solid") },
    },
    scales: {
      x: { time: false, range: (_plot, min, max) => [min - 0.3, max + 0.3] },
      y: { range: (_plot, min, max) => [Math.min(min, 0), max > 0 ? max * 1.08 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 34,
        splits: (chart) => {
          const every = Math.ceil((plot.x.length * TICK_SPACE) / chart.width);
          return plot.x.filter((_x, index) => (plot.x.length - 1 - index) % every === 0);
        },
        values: (_plot, ticks) => ticks.map(plot.tickLabel),
      },
      { ...axis, size: 48, values: (_plot, ticks) => ticks.map(formatAmount) },
    ],
    series: [
      {
        label: plot.xName,
        value: (_plot, x: number | null) => (x === null ? "" : plot.hoverLabel(x)),
      },
      ...plot.lines.map(seriesOf),
    ],
  };
}

interface ChartProps {
  title: string;
  /** Memoise it: a new one redraws the chart from scratch. */
  plot: Plot;
  onPick?: (index: number) => void;
}

export function Chart({ title, plot, onPick }: ChartProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const pick = useRef(onPick);
  pick.current = onPick;

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const data: uPlot.AlignedData = [plot.x, ...plot.lines.map((line) => line.values)];
    const chart = new uPlot(optionsOf(plot, element.clientWidth), data, element);
    chart.over.addEventListener("click", () => {
      if (typeof chart.cursor.idx === "number") pick.current?.(chart.cursor.idx);
    });
    const resizing = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      chart.destroy();
    };
  }, [plot]);

  return (
    <figure class={onPick ? "card pickable" : "card"}>
      <figcaption>{title}</figcaption>
      <div ref={host} />
    </figure>
  );
}
