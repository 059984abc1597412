import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { address, amend, Link, place } from "../address";
import { route, useFetch, useLive } from "../api";
import { Chart, type Line, type Plot } from "../chart";
import { distinct, formatCount, formatOptional, shortHash } from "../format";
import { Await, Card, Empty, Heading, Table, Warnings } from "../parts";
import { BranchPickers, Picker } from "../pickers";
import type { History, Summary } from "../types";

type Rungs = Summary["cases"];

const PHASES = ["update", "draw", "present"];
const GUIDES = [30, 60, 120].map((fps) => ({ y: 1000 / fps, label: `${fps} fps` }));

const rungsOf = (summary: Summary | undefined, scene?: string, size?: string): Rungs =>
  summary?.cases.filter(
    (one) =>
      one.entities !== undefined &&
      (scene ?? one.scene) === one.scene &&
      (size ?? one.size) === one.size,
  ) ?? [];

/** Rungs are evenly spaced: ladders grow by multiples, and may start at 0. */
function plotOf(rungs: Rungs, overlay: Rungs): Plot {
  const counts = distinct([...rungs, ...overlay].map(({ entities = 0 }) => entities)).sort(
    (a, b) => a - b,
  );
  const line = (label: string, of: Rungs, statistic: string, style: Partial<Line>): Line => ({
    label,
    // A logarithmic scale has no place for 0.
    values: counts.map(
      (count) =>
        of.find(({ entities }) => entities === count)?.metrics[`frame_ms.${statistic}`] || null,
    ),
    ...style,
  });
  return {
    x: counts.map((_count, index) => index),
    xName: "entities",
    tickLabel: (index) => formatCount(counts[index] ?? 0),
    lines: [
      line("median", rungs, "median", {}),
      line("p95", rungs, "p95", { color: "faint-line" }),
      ...(overlay.length > 0
        ? [line("overlaid median", overlay, "median", { color: "other", dashed: true })]
        : []),
    ],
    guides: GUIDES,
    scale: "log",
  };
}

function Split({ rungs }: { rungs: Rungs }): JSX.Element {
  const longest = Math.max(...rungs.map(({ metrics }) => metrics["frame_ms.mean"] ?? 0));
  return (
    <Table
      name="Mean time in each phase"
      columns={[">Entities", "Mean frame, in ms", ">Update", ">Draw", ">Present"]}
    >
      {rungs.map(({ entities = 0, metrics }) => (
        <tr key={entities}>
          <td class="number">{formatCount(entities)}</td>
          <td class="gauge">
            <span class="bar split" aria-hidden="true">
              {PHASES.map((phase) => (
                <span
                  key={phase}
                  class={phase}
                  style={{ width: `${(100 * (metrics[`${phase}_ms.mean`] ?? 0)) / longest}%` }}
                />
              ))}
            </span>
          </td>
          {PHASES.map((phase) => (
            <td key={phase} class={`number key ${phase}`}>
              {formatOptional(metrics[`${phase}_ms.mean`])}
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

interface SizeProps {
  summary: Summary;
  overlay?: Summary;
  scene: string;
  size: string;
}

function SizeCard({ summary, overlay, scene, size }: SizeProps): JSX.Element {
  const rungs = rungsOf(summary, scene, size);
  const plot = useMemo(
    () => plotOf(rungs, rungsOf(overlay, scene, size)),
    [summary, overlay, scene],
  );
  const title = `${scene} at ${size}: frame time in ms against entities`;
  return (
    <Card title={title}>
      <Chart name={title} plot={plot} height={300} />
      <Split rungs={rungs} />
    </Card>
  );
}

export function LadderPage(): JSX.Element {
  const { against, ...chosen } = address();
  const history = useLive<History>(route("history", { ...place(), one: 1 }));
  const commits = (history.value?.commits ?? [])
    .flatMap(({ run, hash, subject }): [string, string][] =>
      run ? [[String(run), `${shortHash(hash)} ${subject}`]] : [],
    )
    .reverse();
  const run = chosen.run ?? commits[0]?.[0];
  if (run && !commits.some(([id]) => id === run)) commits.unshift([run, `run ${run}`]);
  const summary = useFetch<Summary>(run ? `runs/${encodeURIComponent(run)}/summary` : null);
  const overlay = useFetch<Summary>(against ? `runs/${encodeURIComponent(against)}/summary` : null);
  const scenes = distinct(rungsOf(summary.value).map((one) => one.scene));
  const scene = scenes.find((name) => name === chosen.scene) ?? scenes[0];

  const ladders = (value: Summary): JSX.Element => (
    <>
      <Warnings of={[...value.warnings, ...(overlay.error ? [overlay.error.message] : [])]} />
      {!scene && (
        <Empty>
          This run has no ladder. A game offers one by marking a scene as <code>ladder</code>.
        </Empty>
      )}
      <div class="grid">
        {scene &&
          distinct(rungsOf(value, scene).map(({ size }) => size)).map((size) => (
            <SizeCard
              key={size}
              summary={value}
              overlay={overlay.value}
              scene={scene}
              size={size}
            />
          ))}
      </div>
    </>
  );
  return (
    <>
      <Heading title="Ladder">
        {against && (
          <Link to={{ page: "compare", base: against, head: run }}>Compare these two</Link>
        )}
      </Heading>
      <div class="controls">
        <BranchPickers />
        <Picker
          label="Commit"
          value={run}
          options={commits}
          onPick={(value) => amend({ run: value })}
        />
        <Picker
          label="Overlay"
          value={against}
          options={[["", "none"], ...commits]}
          onPick={(value) => amend({ against: value })}
        />
        <Picker
          label="Scene"
          value={scene}
          options={scenes}
          onPick={(value) => amend({ scene: value })}
        />
      </div>
      {run ? (
        <Await what="the run" loaded={summary}>
          {ladders}
        </Await>
      ) : (
        <Await what="the history" loaded={history}>
          {() => (
            <Empty>
              No results yet. See <Link to={{ page: "jobs" }}>Jobs</Link> for what perfd is
              measuring.
            </Empty>
          )}
        </Await>
      )}
    </>
  );
}
