import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { optionsOf } from "./options";
import type { Plot, Range } from "./plot";
import { zoomByTouch } from "./touch";

interface ChartProps {
  /** For those who cannot see it. */
  name: string;
  /** Memoise it: a new one redraws the chart from scratch. */
  plot: Plot;
  height?: number;
  /** The range of x to show. */
  zoom?: Range;
  /** A pinch may ask for more than the plot has. */
  onZoom?: (range: Range) => void;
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
    if (onZoom) zoomByTouch(made, onZoom);
    made.over.addEventListener("click", (event) => {
      const index = made.cursor.idxs?.[0];
      if (typeof index === "number") latest.current.onPick?.(index, event);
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
