import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import type { Commit, History } from "./api";
import { Chart, type Plot } from "./chart";
import { formatCount, groupBy, shortHash } from "./format";

/** A chart for each scene and size, with a line for each rung. */
function plotsOf({ commits, series, metric }: History): [string, Plot][] {
  const hashAt = (index: number): string => shortHash(commits[index]?.hash ?? "");
  return groupBy(series, ({ scene, size }) => `${scene} at ${size}`).map(([title, rungs]) => [
    title,
    {
      x: commits.map((_commit, index) => index),
      xName: "commit",
      tickLabel: hashAt,
      hoverLabel: (index) => `${hashAt(index)} ${commits[index]?.subject ?? ""}`,
      lines: rungs.map(({ entities, values }) => ({
        label: entities === undefined ? metric : `${formatCount(entities)} entities`,
        values,
      })),
    },
  ]);
}

interface HistoryChartsProps {
  history: History;
  onPick: (commit: Commit) => void;
}

export function HistoryCharts({ history, onPick }: HistoryChartsProps): JSX.Element {
  const plots = useMemo(() => plotsOf(history), [history]);
  function pick(index: number): void {
    const commit = history.commits[index];
    if (commit) onPick(commit);
  }
  if (plots.length === 0) {
    return <p class="card empty">No results yet. Charts appear as perfd measures commits.</p>;
  }
  return (
    <div class="charts">
      {plots.map(([title, plot]) => (
        <Chart key={title} title={title} plot={plot} onPick={pick} />
      ))}
    </div>
  );
}
