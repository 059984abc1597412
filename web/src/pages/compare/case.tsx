// One case of a comparison: both builds' frames, scopes and pictures.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { address, caseParameters, go, isSameCase, type Parameters } from "../../address";
import { type Loaded, together, useFetch } from "../../api/loading";
import { route } from "../../api/request";
import { Chart } from "../../chart/chart";
import type { Plot } from "../../chart/plot";
import { Wrapping } from "../../flame/names";
import { counted, distinct, formatDelta, formatMs } from "../../format";
import { labelOf, PACES } from "../../metric";
import { Await } from "../../parts/await";
import { Bar, Card, Empty, Table, type Tone } from "../../parts/basics";
import { PictureSlider } from "../../parts/pictures";
import type { Case, Change, Diff, Report, Trace } from "../../types";

interface Traces {
  base: Trace;
  head: Trace;
}

/** The case, and the rounds that its chosen change, or else its worst, was judged on. */
export function roundsOf({ changes, paired }: Report, subject: Case): Parameters {
  const own = changes.filter((one) => isSameCase(one, subject));
  const { pace } = own.find((one) => labelOf(one) === address().metric) ?? own[0] ?? {};
  return { ...caseParameters(subject), pace: pace ?? (paired ? "lockstep" : "alone") };
}

function Frames({ base, head, onPick }: Traces & { onPick: (frame: number) => void }): JSX.Element {
  const plot = useMemo((): Plot => {
    const x = [...Array(Math.max(base.frame_ms.length, head.frame_ms.length)).keys()];
    const padded = ({ frame_ms }: Trace): (number | null)[] =>
      x.map((frame) => frame_ms[frame] ?? null);
    return {
      x,
      xName: "frame",
      lines: [
        { label: "base", values: padded(base), color: "other", dashed: true },
        { label: "head", values: padded(head) },
      ],
    };
  }, [base, head]);
  return (
    <Card title="Frame by frame, in ms">
      <Chart name="Both builds' frame times" plot={plot} height={280} onPick={onPick} />
      <p class="muted">
        The median of {base.rounds !== head.rounds && `${base.rounds} and `}
        {counted(head.rounds, "round")}, played {PACES[head.pace]}. Click a frame to see where the
        head's went.
      </p>
    </Card>
  );
}

function ScopeDifferences({ base, head, changes }: Traces & { changes: Change[] }): JSX.Element {
  const selfMs = (trace: Trace, name: string): number =>
    trace.scopes.find(({ scope }) => scope === name)?.self_ms ?? 0;
  const rows = distinct([...head.scopes, ...base.scopes].map(({ scope }) => scope))
    .map((scope) => ({ scope, before: selfMs(base, scope), after: selfMs(head, scope) }))
    .map((row) => ({ ...row, delta: row.after - row.before }))
    .sort((a, b) => Math.abs(b.delta) - Math.abs(a.delta));
  // Two means always differ. Only the verdict knows which differences are more than noise.
  const causes = changes.flatMap((change) => change.causes);
  function toneOf(name: string, delta: number): Tone {
    if (!causes.some(({ scope, delta_ms }) => scope === name && delta_ms * delta > 0))
      return "quiet";
    return delta > 0 ? "bad" : "good";
  }
  const { scope: wanted } = address();
  const marked = useRef<HTMLTableRowElement>(null);
  useLayoutEffect(() => marked.current?.scrollIntoView({ block: "center" }), [wanted]);
  return (
    <Card title="Scopes, by mean self time in ms">
      {rows.length === 0 ? (
        <Empty>The game reports no scopes. Add some, and perfd can say where the time went.</Empty>
      ) : (
        <>
          <Table name="Scope differences" columns={["Scope", ">Base", ">Head", ">Change", "Size"]}>
            {rows.map(({ scope, before, after, delta }) => (
              <tr
                key={scope}
                ref={scope === wanted ? marked : undefined}
                aria-current={scope === wanted || undefined}
              >
                <td class="name">
                  <Wrapping text={scope} />
                </td>
                <td class="number">{formatMs(before)}</td>
                <td class="number">{formatMs(after)}</td>
                <td class={toneOf(scope, delta) === "quiet" ? "number muted" : "number total"}>
                  {formatDelta(delta)}
                </td>
                <td class="gauge">
                  <Bar
                    share={Math.abs(delta / (rows[0]?.delta || 1))}
                    tone={toneOf(scope, delta)}
                  />
                </td>
              </tr>
            ))}
          </Table>
          <p class="muted">
            A change in bold explains one that is beyond doubt. The rest may be noise.
          </p>
        </>
      )}
    </Card>
  );
}

/** As perfd has scaled it for the verdict. Only what this page draws. */
function useScaled({ value, error }: Loaded<Trace>, factor = 1): Loaded<Trace> {
  const scaled = (trace: Trace): Trace => ({
    ...trace,
    frame_ms: trace.frame_ms.map((ms) => ms * factor),
    scopes: trace.scopes.map((one) => ({ ...one, self_ms: one.self_ms * factor })),
  });
  return { value: useMemo(() => value && scaled(value), [value, factor]), error };
}

interface CaseProps {
  comparison: Diff;
  subject: Case;
  /** The frames have loaded, and the page has its full height. */
  onShown: () => void;
}

export function CaseInDetail({ comparison, subject, onShown }: CaseProps): JSX.Element {
  const { base_run, head_run, report, scales } = comparison;
  const query = roundsOf(report, subject);
  const scale = scales?.find((one) => isSameCase(one, subject));
  const loaded = together({
    base: useScaled(useFetch(route(`runs/${base_run}/trace`, query)), scale?.base),
    head: useScaled(useFetch(route(`runs/${head_run}/trace`, query)), scale?.head),
  });
  useLayoutEffect(onShown, [loaded.value?.head]);
  const divergence = report.divergences.find((one) => isSameCase(one, subject));
  const changes = report.changes.filter((one) => isSameCase(one, subject));
  return (
    <Await what="the frames" loaded={loaded}>
      {(traces) => (
        <div class="columns">
          <div class="stack">
            <Frames
              {...traces}
              onPick={(frame) => go({ page: "runs", id: head_run, ...query, frame })}
            />
            {traces.base.has_picture && traces.head.has_picture && (
              <PictureSlider
                base={base_run}
                head={head_run}
                subject={subject}
                changedPercent={divergence ? divergence.pixels_changed_percent : 0}
              />
            )}
          </div>
          <ScopeDifferences {...traces} changes={changes} />
        </div>
      )}
    </Await>
  );
}
