import type { JSX } from "preact";

import { address, chosenAmong, Link, routeOfId } from "../../address";
import { together, useFetch, useLive } from "../../api/loading";
import { download, post } from "../../api/request";
import { caseName, counted, formatCount } from "../../format";
import { Action } from "../../parts/action";
import { Await } from "../../parts/await";
import { Card, ClassTag, Facts, Heading, Warnings } from "../../parts/basics";
import { CommitLine, Describing } from "../../parts/commits";
import { CasePicker, usePlaceInAddress } from "../../parts/pickers";
import type { ExclusionRequest, RunListing, Summary } from "../../types";
import { JobButton } from "../jobs/queueing";
import { RunCase } from "./case";
import { Channels } from "./channels";
import { measuredAt, RunFlags } from "./list";

interface RunProps {
  run: RunListing;
  summary: Summary;
}

/** perfd can repeat only what is of a commit as it stands. */
export const cleanCommitOf = (run: RunListing): string | null => (run.dirty ? null : run.commit);

function MeasureAgain({ run }: { run: RunListing }): JSX.Element | null {
  const head = cleanCommitOf(run);
  return head ? (
    <JobButton project={run.project} class={run.class} head={head}>
      Measure its commit again
    </JobButton>
  ) : null;
}

function Circumstances({ run, summary }: RunProps): JSX.Element {
  const { machine, renderer, settings, imported } = summary;
  const path = `runs/${run.id}`;
  const toggled: ExclusionRequest = { excluded: !run.excluded };
  return (
    <Card title="Machine and settings">
      <Facts
        of={{
          CPU:
            machine.cores === 0
              ? machine.cpu || "not known"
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
        <>
          <p class="muted">
            Excluding a run has its commit measured again. Putting it back replaces the newer
            result.
          </p>
          <MeasureAgain run={run} />
        </>
      )}
    </Card>
  );
}

function Run({ run, summary }: RunProps): JSX.Element {
  const chosen = chosenAmong(summary.cases);
  const subject = chosen ?? summary.cases[0]!;
  const isLost = address().scene !== undefined && !chosen;
  return (
    <>
      <div class="card">
        {run.commit && (
          <Describing hashes={[run.commit]}>
            <CommitLine project={run.project} hash={run.commit} />
          </Describing>
        )}
        <p class="muted">
          {run.label && `${run.label} · `}
          Measured {measuredAt(run)}, in {run.project} <ClassTag of={run} /> <RunFlags run={run} />
        </p>
      </div>
      <Warnings
        of={[
          ...(summary.doubts ?? []).map((doubt) => doubt.message),
          ...summary.warnings,
          ...(isLost ? ["this run lacks the case that was asked for, so here is its first"] : []),
        ]}
      />
      <div class="heading">
        <h2>{caseName(subject)}</h2>
        <CasePicker cases={summary.cases} chosen={subject} forget={["frame", "round"]} />
      </div>
      {run.thinned ? (
        <>
          <Card title="Frames">
            <p class="muted">Retention has dropped this run's frames, and kept its summary.</p>
            <MeasureAgain run={run} />
          </Card>
          <Channels
            pooled={subject.metrics}
            rounds={counted(subject.rounds, "round")}
            described={summary.channels}
          />
        </>
      ) : (
        <RunCase run={run.id} subject={subject} described={summary.channels} />
      )}
      <Circumstances run={run} summary={summary} />
    </>
  );
}

export function RunPage(): JSX.Element {
  const { id, project, scene } = address();
  const loaded = together({
    run: useLive<RunListing>(`${routeOfId("runs")}/listing`),
    summary: useFetch<Summary>(`${routeOfId("runs")}/summary`),
  });
  const { run, summary } = loaded.value ?? {};
  usePlaceInAddress(run);
  const hasLadder = summary?.cases.some(({ entities }) => entities !== undefined);
  return (
    <>
      <Heading title={`Run ${id}`}>
        {hasLadder && (
          <Link to={{ page: "ladder", project, class: run?.class, run: id, scene }}>
            Its ladder
          </Link>
        )}
      </Heading>
      <Await what="the run" loaded={loaded}>
        {(both) => <Run {...both} />}
      </Await>
    </>
  );
}
