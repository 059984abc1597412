import type { JSX } from "preact";

import { address, isSameCase, Link } from "../address";
import { download, post, useFetch, useLive } from "../api";
import { caseName, distinct, formatCount, formatDate, formatOptional } from "../format";
import { describeMetric } from "../metric";
import {
  Action,
  Await,
  Card,
  ClassTag,
  Empty,
  Facts,
  Hash,
  Heading,
  Listing,
  Pill,
  Table,
  Warnings,
  useProject,
} from "../parts";
import { CasePicker } from "../pickers";
import type { Channel, ExclusionRequest, Metrics, RunListing, Summary } from "../types";
import { RunCase } from "./run_case";

const STATISTICS = ["median", "mean", "p95", "p99", "max"];
const FLAGS = ["dirty", "under_load", "excluded", "thinned", "orphaned"] as const;

const measuredAt = (run: RunListing): string => formatDate(Date.parse(run.measured_at) / 1000);

const Flags = ({ run }: { run: RunListing }): JSX.Element => (
  <>
    {FLAGS.filter((flag) => run[flag]).map((flag) => (
      <Pill key={flag} tone="quiet">
        {flag.replace("_", " ")}
      </Pill>
    ))}
  </>
);

interface ChannelsProps {
  metrics: Metrics;
  /** Only those that perf.toml describes. */
  described?: Record<string, Channel>;
}

function Channels({ metrics, described = {} }: ChannelsProps): JSX.Element {
  const channels = distinct(
    Object.keys(metrics)
      .filter((name) => name.endsWith(".median"))
      .map((name) => name.slice(0, -".median".length)),
  );
  const isTime = (name: string): boolean =>
    described[name]?.measured ? described[name].measured === "time" : name.endsWith("_ms");
  channels.sort((a, b) => Number(isTime(b)) - Number(isTime(a)));
  return (
    <Card title="Times and counters, per frame">
      <Table
        name="Times and counters"
        columns={["Channel", ...STATISTICS.map((name) => `>${name}`)]}
      >
        {channels.map((channel) => (
          <tr key={channel}>
            <td>{describeMetric({ metric: channel, ...described[channel] })}</td>
            {STATISTICS.map((statistic) => (
              <td key={statistic} class="number">
                {formatOptional(metrics[`${channel}.${statistic}`])}
              </td>
            ))}
          </tr>
        ))}
      </Table>
      {metrics.low_1_percent_fps !== undefined && (
        <p class="muted">
          The 1% low is <b>{formatOptional(metrics.low_1_percent_fps)} fps</b>: 1000 over the mean
          time of the slowest 1% of the frames.
        </p>
      )}
    </Card>
  );
}

interface RunProps {
  run: RunListing;
  summary: Summary;
}

function Circumstances({
  run,
  summary: { machine, renderer, settings, imported },
}: RunProps): JSX.Element {
  const path = `runs/${run.id}`;
  const toggled: ExclusionRequest = { excluded: !run.excluded };
  return (
    <Card title="Machine and settings">
      <Facts
        of={{
          CPU:
            machine.cores === 0
              ? machine.cpu
              : `${machine.cpu}, ${machine.cores} cores, ${formatCount(machine.memory_mb)} MB`,
          Class: run.class,
          Renderer: renderer,
          System: machine.os,
          Played:
            !imported &&
            `${settings.frames} frames after ${settings.warmup_frames} of warm-up, with seed ${settings.seed}`,
          Source: imported ? `${imported.column} from ${imported.tool}` : run.source,
        }}
      />
      <div class="controls">
        <Action harmless act={() => download(path, `${run.id}.run.json`)}>
          Download the run file
        </Action>
        <Action harmless act={() => download(`${path}/summary.csv`, `${run.id}.csv`)}>
          Download CSV
        </Action>
        <Action act={() => post(`${path}/exclusion`, toggled)}>
          {run.excluded ? "Put back in the history" : "Exclude from the history"}
        </Action>
      </div>
      {run.excluded && run.source === "measured" && (
        <p class="muted">
          Excluding a run has its commit <Link to={{ page: "jobs" }}>measured again</Link>. Putting
          it back replaces the newer result.
        </p>
      )}
    </Card>
  );
}

function Run({ run, summary }: RunProps): JSX.Element {
  const subject = summary.cases.find((one) => isSameCase(address(), one)) ?? summary.cases[0]!;
  const channels = <Channels metrics={subject.metrics} described={summary.channels} />;
  return (
    <>
      <p class="muted">
        {run.project} {run.commit && <Hash project={run.project} hash={run.commit} />} {run.label} ·
        measured {measuredAt(run)} <Flags run={run} />
      </p>
      <Warnings
        of={[...(summary.doubts ?? []).map((doubt) => doubt.message), ...summary.warnings]}
      />
      <div class="heading">
        <h2>{caseName(subject)}</h2>
        <CasePicker cases={summary.cases} chosen={subject} />
      </div>
      {run.thinned ? (
        <>
          <Empty>
            Retention has dropped this run's frames. Measure its commit again from{" "}
            <Link to={{ page: "jobs" }}>Jobs</Link> to see them.
          </Empty>
          {channels}
        </>
      ) : (
        <RunCase run={run.id} subject={subject}>
          {channels}
        </RunCase>
      )}
      <Circumstances run={run} summary={summary} />
    </>
  );
}

function OneRun({ id }: { id: string }): JSX.Element {
  const run = useLive<RunListing>(`runs/${encodeURIComponent(id)}/listing`);
  const summary = useFetch<Summary>(`runs/${encodeURIComponent(id)}/summary`);
  useProject(run.value?.project);
  const value = run.value && summary.value && { run: run.value, summary: summary.value };
  return (
    <>
      <Heading title={`Run ${id}`}>
        <Link to={{ page: "ladder", project: address().project, class: run.value?.class, run: id }}>
          Its ladder
        </Link>
      </Heading>
      <Await what="the run" loaded={{ value, error: run.error ?? summary.error }}>
        {(both) => <Run {...both} />}
      </Await>
    </>
  );
}

function AllRuns(): JSX.Element {
  const table = (runs: RunListing[]): JSX.Element => (
    <Table wraps name="Runs" columns={["Run", "Project", "Commit", "Measured", "Source", "Notes"]}>
      {runs.map((run) => (
        <tr key={run.id}>
          <td>
            <Link to={{ page: "runs", id: run.id }}>Run {run.id}</Link>
          </td>
          <td>
            {run.project} <ClassTag of={run} />
          </td>
          <td>{run.commit && <Hash project={run.project} hash={run.commit} />}</td>
          <td>{measuredAt(run)}</td>
          <td>{run.source}</td>
          <td class="text">
            {run.label} <Flags run={run} />
          </td>
        </tr>
      ))}
    </Table>
  );
  return (
    <>
      <Heading title="Runs" />
      <Listing
        of="runs"
        empty={
          <>
            None yet. Push a commit, or use <code>perfctl run --upload</code>.
          </>
        }
      >
        {table}
      </Listing>
    </>
  );
}

export function RunsPage(): JSX.Element {
  const { id } = address();
  return id ? <OneRun id={id} /> : <AllRuns />;
}
