import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { address, amend, Link, place } from "../../address";
import { type Loaded, useLastValue, useLive } from "../../api/loading";
import { route } from "../../api/request";
import type { Range } from "../../chart/plot";
import { formatCount } from "../../format";
import { Await } from "../../parts/await";
import { ClassTag, Empty, Heading, Pill, Warnings } from "../../parts/basics";
import { BranchPickers, CasePicker, Picker } from "../../parts/pickers";
import type { History } from "../../types";
import { HistoryChart } from "./chart";
import { CommitTable } from "./commits";
import { LedgerCard } from "./ledger";
import { isAnchored } from "./plot";
import { endsNeeded, indexOf, limitInAddress, viewOf } from "./zoom";

/** Zooming within what is loaded asks for nothing. Beyond it, the chart stays until more has come. */
function useHistory(): Loaded<History> & { isGrowing: boolean } {
  const { metric, machine, scene, size, entities, commit, base } = address();
  const line = { ...place(), metric, machine, scene, size, entities, commit, base };
  const query = { ...line, limit: limitInAddress(), detail: 1, one: 1 };
  const needed = endsNeeded();
  const [reach, setReach] = useState(needed.join());
  const { value, error } = useLive<History>(route("history", { ...query, reach }));
  const fallsShort =
    value !== undefined &&
    reach !== needed.join() &&
    needed.some((end) => (indexOf(value, end) ?? -1) < 0);
  if (fallsShort) setReach(needed.join());
  const last = useLastValue(value, route("history", query));
  return { value: last, error, isGrowing: fallsShort || !value };
}

function Results({ history, isGrowing }: { history: History; isGrowing: boolean }): JSX.Element {
  const { scale, from, to } = address();
  const [series] = history.series;
  if (!series) {
    return (
      <Empty>
        No results of {history.metric} for this case, among the newest{" "}
        {formatCount(history.commits.length)} commits. Pick another, or more commits, or see{" "}
        <Link to={{ page: "jobs", ...place() }}>Jobs</Link>.
      </Empty>
    );
  }
  const isLost = !isGrowing && [from, to].some((end) => end && indexOf(history, end) === undefined);
  const shown = { history, series, raw: scale === "raw" || !isAnchored(series) };
  const view = viewOf(history).map((index) => Math.max(index, 0)) as Range;
  return (
    <>
      <Warnings
        of={isLost ? [`the zoom names a commit that ${history.branch} does not have any more`] : []}
      />
      <HistoryChart {...shown} view={view} />
      <div class="columns">
        <CommitTable {...shown} view={view} />
        <LedgerCard history={history} series={series} />
      </div>
    </>
  );
}

export function HistoryPage(): JSX.Element {
  const { metric, scale = "" } = address();
  const { isGrowing, ...loaded } = useHistory();
  // The pickers keep their place, and the keyboard's focus, while the next history loads.
  const known = useLastValue(loaded.value);
  const series = known?.series[0];
  return (
    <>
      <Heading title="History">
        {known && <ClassTag of={known} />}
        {known?.orphaned && <Pill tone="quiet">deleted branch</Pill>}
      </Heading>
      <div class="controls">
        <BranchPickers />
        <Picker
          label="Metric"
          value={metric ?? known?.metric}
          options={known?.metrics ?? []}
          onPick={(value) => amend({ metric: value })}
        />
        <CasePicker cases={known?.cases ?? []} chosen={series} />
        {series && isAnchored(series) && (
          <Picker
            label="Values"
            value={scale}
            options={[["", "steady"], "raw"]}
            onPick={(value) => amend({ scale: value })}
          />
        )}
        <Picker
          label="Commits"
          value={limitInAddress()}
          options={[100, 1000, 10000].map((count) => [count, `newest ${formatCount(count)}`])}
          onPick={(value) => amend({ limit: value, from: null, to: null })}
        />
        <Picker
          label="Machine"
          value={known?.machine}
          options={known?.machines ?? []}
          onPick={(value) => amend({ machine: value })}
        />
      </div>
      <Await what="the history" loaded={loaded}>
        {(history) => <Results history={history} isGrowing={isGrowing} />}
      </Await>
    </>
  );
}
