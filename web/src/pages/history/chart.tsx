import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { address, amend, caseParameters, go } from "../../address";
import { Chart } from "../../chart/chart";
import type { Range } from "../../chart/plot";
import { caseName, formatCount, shortHash } from "../../format";
import { isBetterHigher } from "../../metric";
import { Card } from "../../parts/basics";
import type { History } from "../../types";
import { pickForComparison } from "./commits";
import { Figure, OtherLimits } from "./figure";
import { plotOf, type Shown } from "./plot";
import { viewOf, zoomBy, zoomTo } from "./zoom";

function ZoomButtons({ history }: { history: History }): JSX.Element {
  const [first, last] = viewOf(history);
  const [isAtStart, isAtTip] = [
    first === -(history.older ?? 0),
    last === history.commits.length - 1,
  ];
  const half = Math.ceil((last - first) / 2);
  const { from, to, commit } = address();
  const buttons: [string, boolean, () => void][] = [
    ["Earlier", isAtStart, () => zoomTo(history, [first - half, last - half])],
    ["Later", isAtTip, () => zoomTo(history, [first + half, last + half])],
    ["Zoom in", last - first <= 1, () => zoomBy(history, 0.5)],
    ["Zoom out", isAtStart && isAtTip, () => zoomBy(history, 2)],
    [
      "Newest",
      !from && !to && !commit,
      () => amend({ from: null, to: null, commit: null, base: null }),
    ],
  ];
  return (
    <div class="buttons">
      {buttons.map(([words, isSpent, press]) => (
        <button
          key={words}
          class={isSpent ? "unavailable" : undefined}
          aria-disabled={isSpent}
          onClick={isSpent ? undefined : press}
        >
          {words}
        </button>
      ))}
    </div>
  );
}

export function HistoryChart({ view, ...shown }: Shown & { view: Range }): JSX.Element {
  const { history, series, raw } = shown;
  const { commits, metric, unit, older = 0 } = history;
  const { pick, commit } = address();
  const plot = useMemo(
    () => plotOf(shown, { chosen: commit, picked: pick }),
    [history, raw, commit, pick],
  );
  function open(index: number, event: MouseEvent): void {
    const entry = commits[index]!;
    if (!entry.run) return;
    if (pick || event.shiftKey) pickForComparison(shown, entry);
    else go({ page: "runs", id: entry.run, ...caseParameters(series) });
  }
  const direction = isBetterHigher(history) ? "; higher is better" : "";
  const title = `${metric}${unit ? `, in ${unit},` : ""} of ${caseName(series)}${direction}`;
  const [first, last] = view.map((index) => formatCount(older + index + 1));
  return (
    <Card title={title} aside={<ZoomButtons history={history} />}>
      <Figure {...shown} />
      <Chart
        name={title}
        plot={plot}
        height={340}
        zoom={view}
        onZoom={(range) => zoomTo(history, range)}
        onPick={open}
      />
      <p class="muted" role="status">
        Commits {first} to {last} of {formatCount(older + commits.length)}.{" "}
        {pick
          ? `Now pick a second point, to compare with ${shortHash(pick)}.`
          : "Drag or pinch to zoom. Click a point for its run, or Shift-click two to compare them."}
      </p>
      <OtherLimits {...shown} />
    </Card>
  );
}
