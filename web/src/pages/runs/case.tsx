// One case of a run, frame by frame.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { address, amend, caseParameters, Link, type Parameters } from "../../address";
import { useFetch, useLastLoaded } from "../../api/loading";
import { route } from "../../api/request";
import { Chart } from "../../chart/chart";
import type { Plot } from "../../chart/plot";
import { Wrapping } from "../../flame/names";
import { caseName, counted, formatAmount, formatMs } from "../../format";
import { PACES } from "../../metric";
import { Await } from "../../parts/await";
import { Bar, Card, Empty, Table } from "../../parts/basics";
import { Picker } from "../../parts/pickers";
import { Picture } from "../../parts/pictures";
import type { Pace, Summary, Trace } from "../../types";
import { Channels } from "./channels";
import { FrameCard } from "./frame";

function tracePlot(trace: Trace, chosen: string | undefined): Plot {
  const { frame_ms, fastest_ms, slowest_ms, slow_frames, rounds } = trace;
  return {
    x: [...frame_ms.keys()],
    xName: "frame",
    lines: [{ label: rounds > 1 ? "median round" : "ms", values: frame_ms }],
    band: rounds > 1 ? { label: "rounds", low: fastest_ms, high: slowest_ms } : undefined,
    guides: [{ y: 1000 / 60, label: "60 fps" }],
    marks: [
      ...(chosen ? [{ x: Number(chosen), label: `frame ${chosen}`, color: "accent" }] : []),
      ...slow_frames
        .filter(({ recurs }) => recurs)
        .map(({ frame }) => ({ x: frame, label: "hitch", color: "bad" })),
    ],
  };
}

const histogramPlot = ({ histogram }: Trace): Plot => ({
  x: histogram.centers_ms,
  xName: "ms",
  lines: [{ label: "frames", values: histogram.counts, bars: true }],
});

function recurrence(recurs: boolean | null): string {
  if (recurs === null) return "too few rounds to tell";
  return recurs ? "yes: a hitch" : "no: perhaps the machine";
}

function SlowFrames({ trace: { slow_frames } }: { trace: Trace }): JSX.Element {
  if (slow_frames.length === 0) return <Empty>No frame stands out from those around it.</Empty>;
  return (
    <Table
      wraps
      name="Slow frames"
      columns={["Frame", ">Took, in ms", ">Usually", "Scope", "Round after round"]}
    >
      {slow_frames.map(({ frame, frame_ms, usual_ms, scope, recurs }) => (
        <tr key={frame}>
          <td>
            <Link to={{ ...address(), frame }}>Frame {frame}</Link>
          </td>
          <td class="number" data-label="Took">
            {formatAmount(frame_ms)}
          </td>
          <td class="number" data-label="Usually">
            {formatAmount(usual_ms)}
          </td>
          <td class="name">{scope && <Wrapping text={scope} />}</td>
          <td data-label="Round after round:">{recurrence(recurs)}</td>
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
          <td class="name">
            <Wrapping text={scope} />
          </td>
          <td class="number">{formatMs(self_ms)}</td>
          <td class="gauge">
            <Bar share={self_ms / (scopes[0]?.self_ms || 1)} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function RoundPickers({ trace: { pace, paces } }: { trace: Trace }): JSX.Element {
  const count = paces[pace] ?? 0;
  const each = count > 1 ? Array.from({ length: count }, (_none, index) => `${index + 1}`) : [];
  return (
    <div class="controls">
      <Picker
        label="Played"
        value={pace}
        options={Object.keys(paces).map((one) => [one, PACES[one as Pace]])}
        onPick={(value) => amend({ pace: value, round: null })}
      />
      <Picker
        label="Round"
        value={address().round}
        options={[["", `all ${count}`], ...each]}
        onPick={(value) => amend({ round: value })}
      />
    </div>
  );
}

interface RunCaseProps {
  run: number;
  subject: Summary["cases"][number];
  described: Summary["channels"];
}

function Traced(props: RunCaseProps & { query: Parameters; trace: Trace }): JSX.Element {
  const { run, subject, described, query, trace } = props;
  const { frame } = address();
  const { round } = query;
  const frames = useMemo(() => tracePlot(trace, frame), [trace, frame]);
  const distribution = useMemo(() => histogramPlot(trace), [trace]);
  const rounds = `${round ? `round ${round}` : counted(trace.rounds, "round")}, played ${PACES[trace.pace]}`;
  return (
    <div class="columns">
      <div class="stack">
        <Card title="Frame trace, in ms" aside={<RoundPickers trace={trace} />}>
          <Chart name="Frame trace" plot={frames} onPick={(index) => amend({ frame: index })} />
          <p class="muted">Of {rounds}. Click a frame to see where it went.</p>
        </Card>
        <Card title="Slow frames">
          <SlowFrames trace={trace} />
        </Card>
        <Card title="Distribution of frame times">
          <Chart name="Distribution of frame times" plot={distribution} height={180} />
        </Card>
        <Channels
          pooled={{ ...(!round && subject.metrics), ...trace.pooled }}
          typical={trace.typical}
          rounds={rounds}
          described={described}
        />
      </div>
      <div class="stack">
        <FrameCard run={run} query={query} frames={trace.frame_ms.length} />
        <Card title="Scopes, by mean self time">
          <Scopes trace={trace} />
        </Card>
        {trace.has_picture && (
          <Card title="The last frame">
            <Picture run={run} subject={subject} alt={`The last frame of ${caseName(subject)}`} />
          </Card>
        )}
      </div>
    </div>
  );
}

export function RunCase(props: RunCaseProps): JSX.Element {
  const { pace, round } = address();
  const query = { ...caseParameters(props.subject), pace, round };
  const { value, error } = useFetch<Trace>(route(`runs/${props.run}/trace`, query));
  // The pickers keep the keyboard's focus while other rounds load.
  const now = value && { query, trace: value };
  const loaded = useLastLoaded({ value: now, error }, caseName(props.subject));
  return (
    <>
      <Await what="the frames" loaded={loaded}>
        {(shown) => <Traced {...props} {...shown} />}
      </Await>
      {error && round && <Link to={{ ...address(), round: null }}>Show all its rounds</Link>}
    </>
  );
}
