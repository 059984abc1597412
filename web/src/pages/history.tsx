import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { address, amend, caseParameters, go, Link, place } from "../address";
import { route, useLastValue, useLive } from "../api";
import { Chart, type Mark, type Plot, type Range } from "../chart";
import { caseName, formatCount, formatDate, formatOptional, shortHash } from "../format";
import { isBetterHigher } from "../metric";
import { Await, Card, ClassTag, Empty, Hash, Heading, Pill, Table, Warnings } from "../parts";
import { BranchPickers, CasePicker, Picker } from "../pickers";
import type { History, HistoryCommit, Series } from "../types";
import { LedgerCard } from "./ledger";

const COMMITS_LISTED = 25;
const ERRORS_IN_BAND = 2;

function marksOf(commits: HistoryCommit[], series: Series): Mark[] {
  const steps = new Set(series.change_points);
  return commits.flatMap(({ tags = [], alert }, x) => [
    ...tags.map((label) => ({ x, label, color: "accent" })),
    ...(alert ? [{ x, label: `alert ${alert}`, color: "bad" }] : []),
    ...(steps.has(x) ? [{ x, label: "step", color: "doubt" }] : []),
  ]);
}

function plotOf(history: History, series: Series, raw: boolean): Plot {
  const { commits, metric } = history;
  const values = raw ? series.values : series.steady;
  const edge = (sign: number): (number | null)[] =>
    values.map((value, x) =>
      value === null ? null : value + sign * ERRORS_IN_BAND * (series.errors?.[x] ?? 0),
    );
  const tickLabel = (x: number): string => shortHash(commits[x]?.hash ?? "");
  return {
    x: commits.map((_commit, x) => x),
    xName: "commit",
    tickLabel,
    hoverLabel: (x) => `${tickLabel(x)} ${commits[x]?.subject ?? ""}`,
    lines: [{ label: metric, values }],
    band: raw ? undefined : { label: "band", low: edge(-1), high: edge(1) },
    guides: series.budgets?.map(({ budget, limit, relative }) => ({
      y: limit,
      label: relative ? `next commit's budget: ${budget}` : `budget: ${budget}`,
      labelBelow: isBetterHigher(history),
    })),
    marks: marksOf(commits, series),
    scale: "fitted",
  };
}

/** The first pick is kept in the address, and the second opens the comparison. */
function pickForComparison(history: History, series: Series, commit: HistoryCommit): void {
  const first = history.commits.find(({ hash }) => hash === address().pick);
  if (!first || first === commit) return amend({ pick: first ? null : commit.hash });
  const [base, head] = history.commits.filter((one) => one === first || one === commit);
  go({ page: "compare", base: base?.run, head: head?.run, ...caseParameters(series) });
}

interface SeriesProps {
  history: History;
  series: Series;
  raw: boolean;
  /** Indexes of the first and the last commit in view. */
  zoom: Range;
}

function SeriesChart({ history, series, raw, zoom }: SeriesProps): JSX.Element {
  const { commits, metric, unit } = history;
  const plot = useMemo(() => plotOf(history, series, raw), [history, raw]);
  const { pick } = address();
  const [first, last] = zoom;
  function zoomTo([from, to]: Range): void {
    const inside = (x: number): string | undefined =>
      x > 0 && x < commits.length - 1 ? commits[x]?.hash.slice(0, 12) : undefined;
    if (from < to) amend({ from: inside(from), to: inside(to) });
  }
  function open(index: number, event: MouseEvent): void {
    const commit = commits[index];
    if (!commit?.run) return;
    if (pick || event.shiftKey) pickForComparison(history, series, commit);
    else go({ page: "runs", id: commit.run, ...caseParameters(series) });
  }
  const half = Math.ceil((last - first) / 2);
  const buttons = (
    <div class="buttons">
      <button
        onClick={() => zoomTo([first - half, Math.max(last - half, last - first)])}
        disabled={first === 0}
      >
        Earlier
      </button>
      <button
        onClick={() =>
          zoomTo([Math.min(first + half, commits.length - 1 - last + first), last + half])
        }
        disabled={last === commits.length - 1}
      >
        Later
      </button>
      <button onClick={() => zoomTo([first + half, last])}>Zoom in</button>
      <button
        onClick={() => amend({ from: null, to: null })}
        disabled={last - first + 1 === commits.length}
      >
        Show all
      </button>
    </div>
  );
  const direction = isBetterHigher(history) ? "; higher is better" : "";
  const title = `${metric}${unit ? `, in ${unit},` : ""} of ${caseName(series)}${direction}`;
  return (
    <Card title={title} aside={buttons}>
      <Chart name={title} plot={plot} height={340} zoom={zoom} onZoom={zoomTo} onPick={open} />
      <p class="muted" role="status">
        {pick
          ? `Now pick a second point, to compare with ${shortHash(pick)}.`
          : "Drag to zoom. Click a point for its run, or Shift-click two to compare them."}
      </p>
    </Card>
  );
}

function Notes({ commit }: { commit: HistoryCommit }): JSX.Element {
  return (
    <>
      {commit.tags?.map((tag) => (
        <span key={tag} class="branch">
          {tag}
        </span>
      ))}
      {commit.alert && (
        <Link to={{ page: "alerts", id: commit.alert }}>
          <Pill tone="bad">alert {commit.alert}</Pill>
        </Link>
      )}
      {commit.under_load && <Pill tone="doubt">under load</Pill>}
      {commit.failure && (
        <details>
          <summary>Could not be measured</summary>
          <pre>{commit.failure}</pre>
        </details>
      )}
    </>
  );
}

function CommitTable({ history, series, raw, zoom: [first, last] }: SeriesProps): JSX.Element {
  const start = Math.max(first, last + 1 - COMMITS_LISTED);
  const rows = history.commits.slice(start, last + 1).map((commit, offset) => (
    <tr key={commit.hash}>
      <td>
        {commit.run && (
          <input
            type="checkbox"
            aria-label={`Compare ${shortHash(commit.hash)}`}
            checked={address().pick === commit.hash}
            onChange={() => pickForComparison(history, series, commit)}
          />
        )}
      </td>
      <td>
        <Hash project={history.project} hash={commit.hash} />
      </td>
      <td class="text last">
        {commit.run ? (
          <Link to={{ page: "runs", id: commit.run, ...caseParameters(series) }}>
            {commit.subject}
          </Link>
        ) : (
          commit.subject
        )}{" "}
        <Notes commit={commit} />
        <small>
          {commit.author}, {formatDate(commit.committed_at)}
        </small>
      </td>
      <td class="number" data-label="Value">
        {formatOptional((raw ? series.values : series.steady)[start + offset])}
      </td>
    </tr>
  ));
  return (
    <Card title={start > first ? `The newest ${rows.length} commits in view` : "Commits"}>
      <Table wraps name="Commits" columns={["Compare", "Commit", "Subject", ">Value"]}>
        {rows.reverse()}
      </Table>
    </Card>
  );
}

/** Uploads have no anchor. */
const isAnchored = (series?: Series): boolean =>
  series?.steady.some((value) => value !== null) ?? false;

function Loaded({ history }: { history: History }): JSX.Element {
  const { scale, from, to } = address();
  const { commits } = history;
  const [series] = history.series;
  if (!series) {
    return (
      <Empty>
        No results of {history.metric} for this case. Pick another, or see{" "}
        <Link to={{ page: "jobs" }}>Jobs</Link>.
      </Empty>
    );
  }
  const indexOf = (prefix: string | undefined, fallback: number): number => {
    const index = prefix ? commits.findIndex(({ hash }) => hash.startsWith(prefix)) : -1;
    return index < 0 ? fallback : index;
  };
  const ends: Range = [indexOf(from, 0), indexOf(to, commits.length - 1)];
  const isLost = [from, to].some((prefix) => prefix && indexOf(prefix, -1) < 0);
  const raw = scale === "raw" || !isAnchored(series);
  const props: SeriesProps = { history, series, raw, zoom: [Math.min(...ends), Math.max(...ends)] };
  return (
    <>
      <Warnings
        of={isLost ? ["the zoom names a commit that is not among these; show more commits"] : []}
      />
      <SeriesChart {...props} />
      <div class="columns">
        <CommitTable {...props} />
        <LedgerCard history={history} subject={series} />
      </div>
    </>
  );
}

export function HistoryPage(): JSX.Element {
  const { metric, machine, scene, size, entities } = address();
  const { limit = "100", scale = "" } = address();
  const line = { ...place(), metric, machine, scene, size, entities };
  const loaded = useLive<History>(route("history", { ...line, limit, detail: 1, one: 1 }));
  // The pickers keep their place, and the keyboard's focus, while the next history loads.
  const known = useLastValue(loaded.value);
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
        <CasePicker cases={known?.cases ?? []} chosen={known?.series[0]} />
        <Picker
          label="Values"
          value={scale}
          options={isAnchored(known?.series[0]) ? [["", "against the anchor"], "raw"] : []}
          onPick={(value) => amend({ scale: value })}
        />
        <Picker
          label="Commits"
          value={limit}
          options={[100, 1000, 10000].map((count) => [count, `newest ${formatCount(count)}`])}
          onPick={(value) => amend({ limit: value })}
        />
        <Picker
          label="Machine"
          value={known?.machine}
          options={known?.machines ?? []}
          onPick={(value) => amend({ machine: value })}
        />
      </div>
      <Await what="the history" loaded={loaded}>
        {(history) => <Loaded history={history} />}
      </Await>
    </>
  );
}
