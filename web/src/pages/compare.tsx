import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";

import { address, amend, caseParameters, go, isSameCase, Link } from "../address";
import { queueJob, route, useFetch, useLive, useSession } from "../api";
import { Chart, type Plot } from "../chart";
import { ProfileCard } from "../flame/profile";
import { caseName, counted, formatDelta, formatMs, shortHash, distinct } from "../format";
import {
  Action,
  Await,
  Bar,
  Card,
  ClassTag,
  Empty,
  Hash,
  Heading,
  Pill,
  Table,
  Warnings,
  useProject,
} from "../parts";
import { CasePicker } from "../pickers";
import type { Case, Comparisons, Diff, Trace } from "../types";
import { ChangeTable, VERDICT_TONES } from "./changes";
import { JobForm } from "./jobs";
import { PictureSlider } from "./pictures";

const CHANGES_LISTED = 8;

interface Traces {
  base: Trace;
  head: Trace;
}

function Frames({ base, head }: Traces): JSX.Element {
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
    <Card
      title="Frame by frame, in ms"
      aside={<span class="muted">Median of {counted(head.rounds, "round")}</span>}
    >
      <Chart name="Both builds' frame times" plot={plot} height={280} />
    </Card>
  );
}

function ScopeDifferences({ base, head }: Traces): JSX.Element {
  const selfMs = (trace: Trace, name: string): number =>
    trace.scopes.find(({ scope }) => scope === name)?.self_ms ?? 0;
  const rows = distinct([...head.scopes, ...base.scopes].map(({ scope }) => scope))
    .map((scope) => ({ scope, before: selfMs(base, scope), after: selfMs(head, scope) }))
    .map((row) => ({ ...row, delta: row.after - row.before }))
    .sort((a, b) => Math.abs(b.delta) - Math.abs(a.delta));
  const { scope: wanted } = address();
  const marked = useRef<HTMLTableRowElement>(null);
  useEffect(() => marked.current?.scrollIntoView({ block: "center" }), [wanted]);
  return (
    <Card title="Scopes, by mean self time in ms">
      {rows.length === 0 ? (
        <Empty>The game reports no scopes. Add some, and perfd can say where the time went.</Empty>
      ) : (
        <Table name="Scope differences" columns={["Scope", ">Base", ">Head", ">Change", "Size"]}>
          {rows.map(({ scope, before, after, delta }) => (
            <tr
              key={scope}
              ref={scope === wanted ? marked : undefined}
              aria-current={scope === wanted || undefined}
            >
              <td class="name">{scope}</td>
              <td class="number">{formatMs(before)}</td>
              <td class="number">{formatMs(after)}</td>
              <td class="number">{formatDelta(delta)}</td>
              <td class="gauge">
                <Bar
                  share={Math.abs(delta / (rows[0]?.delta || 1))}
                  tone={delta > 0 ? "bad" : "good"}
                />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}

function CaseInDetail({ comparison, subject }: { comparison: Diff; subject: Case }): JSX.Element {
  const { base_run, head_run, report } = comparison;
  // The rounds that the case's worst change was judged on.
  const { pace } = report.changes.find((one) => isSameCase(one, subject)) ?? {};
  const query = {
    ...caseParameters(subject),
    pace: pace ?? (report.paired ? "lockstep" : "alone"),
  };
  const base = useFetch<Trace>(route(`runs/${base_run}/trace`, query));
  const head = useFetch<Trace>(route(`runs/${head_run}/trace`, query));
  const value = base.value && head.value && { base: base.value, head: head.value };
  const divergence = report.divergences.find((one) => isSameCase(one, subject));
  const frame = divergence?.first_frame;
  const since = typeof frame === "number" ? ` from frame ${String(frame)} on` : "";
  return (
    <Await what="the frames" loaded={{ value, error: base.error ?? head.error }}>
      {(traces) => (
        <>
          <Warnings
            of={
              divergence?.state_changed
                ? [
                    `the two builds ended in different states, so they did not do the same work${since}`,
                  ]
                : []
            }
          />
          <div class="columns">
            <div class="stack">
              <Frames {...traces} />
              {traces.base.has_picture && traces.head.has_picture && (
                <PictureSlider
                  base={base_run}
                  head={head_run}
                  subject={subject}
                  changedPercent={divergence?.pixels_changed_percent ?? 0}
                />
              )}
            </div>
            <ScopeDifferences {...traces} />
          </div>
        </>
      )}
    </Await>
  );
}

function Sides({ comparison }: { comparison: Diff }): JSX.Element {
  const { project, base, head, base_run, head_run, report } = comparison;
  const side = (hash: string | null, id: number): JSX.Element => (
    <>
      {hash && <Hash project={project} hash={hash} />} (
      <Link to={{ page: "runs", id }}>run {id}</Link>)
    </>
  );
  async function measureTogether(commits: { base: string; head: string }): Promise<void> {
    const job = await queueJob({ project, class: comparison.class ?? undefined, ...commits });
    go({ page: "jobs", id: job.id });
  }
  return (
    <div class="controls">
      <p class="muted">
        From {side(base, base_run)} to {side(head, head_run)}, measured{" "}
        {report.paired ? "in lockstep" : "apart, so small changes cannot be seen"}.{" "}
        <ClassTag of={comparison} />
      </p>
      {!report.paired && base && head && base !== head && (
        <Action act={() => measureTogether({ base, head })}>Measure them in lockstep</Action>
      )}
    </div>
  );
}

function Judged({ comparison }: { comparison: Diff }): JSX.Element {
  const { verdict, summary, doubts = [], warnings, added, removed, changes } = comparison.report;
  const { page, id, base, head, all } = address();
  const notable = changes.filter((change) => change.moved || change.verdict !== "pass");
  const shown = all ? changes : notable.slice(0, CHANGES_LISTED);
  const inBoth = changes.filter(
    (change) =>
      change.base !== null &&
      change.head !== null &&
      !/^(marginal_us|smooth_60_up_to)$/.test(change.metric),
  );
  const cases = [...new Map(inBoth.map((change) => [caseName(change), change])).values()];
  const subject = cases.find((one) => isSameCase(address(), one)) ?? cases[0];
  const toggle = (
    <button onClick={() => amend({ all: all ? null : 1 })}>
      {all ? "Show only the worst" : `Show all ${changes.length}`}
    </button>
  );
  return (
    <>
      <p class={`verdict sentence ${VERDICT_TONES[verdict]}`}>
        <strong>{verdict}</strong> {summary}
      </p>
      <Sides comparison={comparison} />
      <Warnings
        of={[
          ...doubts.map((doubt) => doubt.message),
          ...warnings,
          ...added.map((what) => `only the head has ${what}`),
          ...removed.map((what) => `only the base has ${what}`),
        ]}
      />
      <Card title="Changes, worst first" aside={toggle}>
        {shown.length === 0 ? (
          <Empty>Nothing moved beyond doubt.</Empty>
        ) : (
          <ChangeTable changes={shown} to={{ page, id, base, head, all }} />
        )}
      </Card>
      {comparison.report.profile && <ProfileCard profile={comparison.report.profile} />}
      {subject && (
        <>
          <div class="heading">
            <h2>{caseName(subject)}</h2>
            <CasePicker cases={cases} chosen={subject} />
          </div>
          <CaseInDetail comparison={comparison} subject={subject} />
        </>
      )}
    </>
  );
}

function Recent(): JSX.Element {
  const loaded = useLive<Comparisons>("comparisons?limit=20");
  return (
    <>
      <JobForm />
      <Card title="The newest comparisons">
        <Await what="the comparisons" loaded={loaded}>
          {({ comparisons }) =>
            comparisons.length === 0 ? (
              <Empty>
                None yet. Queue one above, or pick two points in the{" "}
                <Link to={{ page: "history" }}>history</Link>.
              </Empty>
            ) : (
              <ul class="rows">
                {comparisons.map(({ id, base, head, summary, verdict }) => (
                  <li key={id}>
                    <div>
                      <Link to={{ page: "compare", id }}>
                        {shortHash(base)} to {shortHash(head)}
                      </Link>
                      <small>{summary}</small>
                    </div>
                    <Pill tone={VERDICT_TONES[verdict]}>{verdict}</Pill>
                  </li>
                ))}
              </ul>
            )
          }
        </Await>
      </Card>
    </>
  );
}

/** Of a stored comparison, by `id`, or of two runs, by `base` and `head`. */
export function ComparePage(): JSX.Element {
  const { id, base, head } = address();
  const ofRuns = base && head ? route("diff", { base, head }) : null;
  const path = id ? `comparisons/${encodeURIComponent(id)}` : ofRuns;
  // Two runs may yet be measured together, whereas a stored comparison never changes.
  const { changes } = useSession().status;
  // Asked for by id, a stored comparison has all that a diff has.
  const loaded = useFetch<Diff>(path, id ?? changes);
  useProject(loaded.value?.project);
  return (
    <>
      <Heading title="Compare" />
      {path ? (
        <Await what="the comparison" loaded={loaded}>
          {(comparison) => <Judged comparison={comparison} />}
        </Await>
      ) : (
        <Recent />
      )}
    </>
  );
}
