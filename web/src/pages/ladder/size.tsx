// One ladder, at one window size, in one run or two.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { caseParameters, Link, place } from "../../address";
import { useLive } from "../../api/loading";
import { route } from "../../api/request";
import { Chart } from "../../chart/chart";
import type { Line, Plot } from "../../chart/plot";
import { caseName, distinct, formatCount, formatOptional } from "../../format";
import { ENTITIES_AT_60_FPS, formatEntities } from "../../metric";
import { Await } from "../../parts/await";
import { Card, Table } from "../../parts/basics";
import type { Case, History, LadderValues, RunListing } from "../../types";
import { isAnchored, plotOf as historyPlot } from "../history/plot";

const PHASES = ["update", "draw", "present"];
const GUIDES = [60, 30, 120].map((fps) => ({ y: 1000 / fps, label: `${fps} fps` }));

/** One run's ladder, in the values on show. */
export interface Side extends LadderValues {
  name: string;
  run: RunListing;
  topRung: number;
}

/** Rungs are evenly spaced: ladders grow by multiples, and may start at 0. */
function plotOf(sides: Side[]): Plot {
  const counts = distinct(sides.flatMap(({ rungs }) => rungs.map(({ entities }) => entities)));
  counts.sort((a, b) => a - b);
  const line = ({ name, rungs }: Side, statistic: string, style: Partial<Line>): Line => ({
    label: sides.length > 1 ? `${statistic} of ${name}` : statistic,
    // A logarithmic scale has no place for 0.
    values: counts.map(
      (count) =>
        rungs.find(({ entities }) => entities === count)?.metrics[`frame_ms.${statistic}`] || null,
    ),
    ...style,
  });
  const [main, overlay] = sides as [Side, Side?];
  return {
    x: counts.map((_count, index) => index),
    xName: "entities",
    tickLabel: (index) => formatCount(counts[index] ?? 0),
    lines: [
      line(main, "p95", {}),
      overlay
        ? line(overlay, "p95", { color: "other", dashed: true })
        : line(main, "median", { color: "faint-line" }),
    ],
    guides: GUIDES,
    scale: "log",
  };
}

const Capacities = ({ sides }: { sides: Side[] }): JSX.Element => (
  <div class="tiles">
    {sides.map(({ name, entities_at_60_fps: count, topRung }, index) => (
      <div key={index} class="tile">
        <strong>{formatEntities(count, topRung)}</strong>
        entities at 60 fps, in {name}
        {(count ?? Infinity) >= topRung && <small>Even the top rung fits.</small>}
      </div>
    ))}
  </div>
);

function Rungs({ sides: [main, overlay] }: { sides: Side[] }): JSX.Element {
  const { rungs } = main!;
  const phasesOf = ({ metrics }: (typeof rungs)[number]): number[] =>
    PHASES.map((phase) => metrics[`${phase}_ms.mean`] ?? 0);
  const longest = Math.max(...rungs.map((rung) => phasesOf(rung).reduce((a, b) => a + b)));
  const p95 = (side: Side, count: number): string =>
    formatOptional(side.rungs.find(({ entities }) => entities === count)?.metrics["frame_ms.p95"]);
  return (
    <Table
      name="Each rung, in ms"
      columns={[
        ">Entities",
        ">p95",
        ...(overlay ? [">Overlaid"] : []),
        "Mean frame",
        ">Update",
        ">Draw",
        ">Present",
      ]}
    >
      {rungs.map((rung) => (
        <tr key={rung.entities}>
          <td class="number">{formatCount(rung.entities)}</td>
          <td class="number">{p95(main!, rung.entities)}</td>
          {overlay && <td class="number">{p95(overlay, rung.entities)}</td>}
          <td class="gauge">
            <span class="bar split" aria-hidden="true">
              {phasesOf(rung).map((ms, index) => (
                <span
                  key={index}
                  class={PHASES[index]}
                  style={{ width: `${(100 * ms) / longest}%` }}
                />
              ))}
            </span>
          </td>
          {PHASES.map((phase) => (
            <td key={phase} class={`number key ${phase}`}>
              {formatOptional(rung.metrics[`${phase}_ms.mean`])}
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

interface SizeProps {
  ladder: Case;
  /** The chosen run's, and then the overlaid one's if it has this ladder. */
  sides: Side[];
  raw: boolean;
}

function CapacityChart({
  history,
  ladder,
  sides,
  raw,
}: SizeProps & { history: History }): JSX.Element | null {
  const plot = useMemo(() => {
    const [series] = history.series;
    const named = Object.fromEntries(sides.map(({ name, run }) => [name, run.commit ?? undefined]));
    return series && historyPlot({ history, series, raw: raw || !isAnchored(series) }, named);
  }, [history, sides, raw]);
  const name = `Entities at 60 fps in ${caseName(ladder)}, commit by commit`;
  return plot ? <Chart name={name} plot={plot} height={200} /> : null;
}

function CapacityHistory(props: SizeProps): JSX.Element {
  const { ladder, sides, raw } = props;
  const { machine, commit } = sides[0]!.run;
  const line = { ...place(), machine, metric: ENTITIES_AT_60_FPS, ...caseParameters(ladder) };
  const reach = sides.flatMap(({ run }) => run.commit ?? []).join();
  const loaded = useLive<History>(route("history", { ...line, reach, detail: 1, one: 1 }));
  return (
    <>
      <div class="heading">
        <h3>Entities at 60 fps, commit by commit</h3>
        <Link to={{ page: "history", ...line, commit, scale: raw ? "raw" : null }}>
          Open in the history
        </Link>
      </div>
      <Await what="the history" loaded={loaded}>
        {(history) => <CapacityChart {...props} history={history} />}
      </Await>
    </>
  );
}

export function SizeCard(props: SizeProps): JSX.Element {
  const { ladder, sides } = props;
  const plot = useMemo(() => plotOf(sides), [sides]);
  const hasSlope = sides[0]!.rungs.length > 1;
  return (
    <Card
      title={caseName(ladder)}
      aside={<span class="muted">Frame time in ms against entities</span>}
    >
      {hasSlope && <Capacities sides={sides.filter(({ rungs }) => rungs.length > 1)} />}
      <Chart name={`${caseName(ladder)}: frame time against entities`} plot={plot} height={280} />
      <Rungs sides={sides} />
      {hasSlope && <CapacityHistory {...props} />}
    </Card>
  );
}
