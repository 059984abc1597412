import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { type Summary, useApi } from "./api";
import { Chart, type Line, type Plot } from "./chart";
import { formatCount, groupBy } from "./format";

const FRAME_MS_AT_60_FPS = 16.7;

/** Rungs are evenly spaced: ladders grow by multiples, and may start at 0. */
function plotOf(cases: Summary["cases"]): Plot {
  const rungs = [...new Set(cases.map(({ entities }) => entities ?? 0))].sort((a, b) => a - b);
  const lines = groupBy(cases, ({ size }) => size).flatMap(([size, ladder], color) =>
    ["median", "p95"].map((statistic): Line => ({
      label: `${size} ${statistic}`,
      color,
      dashed: statistic === "p95",
      values: rungs.map(
        (rung) =>
          ladder.find(({ entities }) => entities === rung)?.metrics[`frame_ms.${statistic}`] ??
          null,
      ),
    })),
  );
  const label = (index: number): string => formatCount(rungs[index] ?? 0);
  return {
    x: rungs.map((_rung, index) => index),
    xName: "entities",
    tickLabel: label,
    hoverLabel: label,
    lines: [
      ...lines,
      { label: "60 fps", guide: true, values: rungs.map(() => FRAME_MS_AT_60_FPS) },
    ],
  };
}

export function LadderCharts({ run }: { run: number }): JSX.Element {
  const { value: summary, error } = useApi<Summary>(`runs/${run}/summary`);
  const plots = useMemo(() => {
    const rungs = summary?.cases.filter(({ entities }) => entities !== undefined) ?? [];
    return groupBy(rungs, ({ scene }) => scene).map(([scene, cases]) => ({
      title: `${scene}: frame time in ms against entities`,
      plot: plotOf(cases),
    }));
  }, [summary]);

  if (error) return <p class="card problem">Cannot load this run: {error}</p>;
  if (!summary) return <p class="card empty">Loading the run…</p>;
  return (
    <>
      {summary.warnings.map((warning) => (
        <p key={warning} class="card problem">
          Warning: {warning}
        </p>
      ))}
      {plots.length === 0 && <p class="card empty">This run has no ladder scene.</p>}
      {plots.map(({ title, plot }) => (
        <Chart key={title} title={title} plot={plot} />
      ))}
    </>
  );
}
