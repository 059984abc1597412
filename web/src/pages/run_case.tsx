// One case of a run, frame by frame.
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";

import { caseParameters } from "../address";
import { route, useFetch } from "../api";
import { Chart, type Plot } from "../chart";
import { caseName, counted, formatAmount, formatMs } from "../format";
import { Await, Bar, Card, Empty, Table } from "../parts";
import type { Case, Trace } from "../types";
import { Picture } from "./pictures";

function tracePlot({ frame_ms, fastest_ms, slowest_ms, hitches, rounds }: Trace): Plot {
  return {
    x: [...frame_ms.keys()],
    xName: "frame",
    lines: [{ label: "median round", values: frame_ms }],
    band: rounds > 1 ? { label: "rounds", low: fastest_ms, high: slowest_ms } : undefined,
    guides: [{ y: 1000 / 60, label: "60 fps" }],
    marks: hitches?.map(({ frame }) => ({ x: frame, label: "hitch", color: "bad" })),
  };
}

const histogramPlot = ({ histogram }: Trace): Plot => ({
  x: histogram.centers_ms,
  xName: "ms",
  lines: [{ label: "frames", values: histogram.counts, bars: true }],
});

function Hitches({ trace: { hitches } }: { trace: Trace }): JSX.Element {
  if (!hitches)
    return <Empty>It takes three rounds to tell a game's hitches from the machine's.</Empty>;
  if (hitches.length === 0) return <Empty>No frame is slow in round after round.</Empty>;
  return (
    <Table name="Hitches" columns={[">Frame", ">Took, in ms", ">Usually", "Scope"]}>
      {hitches.map(({ frame, frame_ms, usual_ms, scope }) => (
        <tr key={frame}>
          <td class="number">{frame}</td>
          <td class="number">{formatAmount(frame_ms)}</td>
          <td class="number">{formatAmount(usual_ms)}</td>
          <td>{scope}</td>
        </tr>
      ))}
    </Table>
  );
}

function Scopes({ trace: { scopes } }: { trace: Trace }): JSX.Element {
  if (scopes.length === 0)
    return <Empty>The game reports no scopes. Add some to see where a frame goes.</Empty>;
  return (
    <Table name="Scopes" columns={["Scope", ">ms", "Size"]}>
      {scopes.map(({ scope, self_ms }) => (
        <tr key={scope}>
          <td class="name">{scope}</td>
          <td class="number">{formatMs(self_ms)}</td>
          <td class="gauge">
            <Bar share={self_ms / (scopes[0]?.self_ms || 1)} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

interface RunCaseProps {
  run: number;
  subject: Case;
  /** More cards, for the end of the wider column. */
  children: ComponentChildren;
}

function Traced({ run, subject, trace, children }: RunCaseProps & { trace: Trace }): JSX.Element {
  const [frames, distribution] = useMemo(() => [tracePlot(trace), histogramPlot(trace)], [trace]);
  return (
    <div class="columns">
      <div class="stack">
        <Card
          title="Frame trace, in ms"
          aside={<span class="muted">{counted(trace.rounds, "round")}</span>}
        >
          <Chart name="Frame trace" plot={frames} />
        </Card>
        <Card title="Distribution of frame times">
          <Chart name="Distribution of frame times" plot={distribution} height={180} />
        </Card>
        <Card title="Hitches">
          <Hitches trace={trace} />
        </Card>
        {children}
      </div>
      <div class="stack">
        {trace.has_picture && (
          <Card title="The last frame">
            <Picture run={run} subject={subject} alt={`The last frame of ${caseName(subject)}`} />
          </Card>
        )}
        <Card title="Scopes, by mean self time">
          <Scopes trace={trace} />
        </Card>
      </div>
    </div>
  );
}

export function RunCase(props: RunCaseProps): JSX.Element {
  const loaded = useFetch<Trace>(route(`runs/${props.run}/trace`, caseParameters(props.subject)));
  return (
    <Await what="the frames" loaded={loaded}>
      {(trace) => <Traced {...props} trace={trace} />}
    </Await>
  );
}
