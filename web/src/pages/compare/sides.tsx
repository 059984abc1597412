// What was compared, how far to trust that, and how to learn more.
import type { JSX } from "preact";

import { address, Link, type Parameters } from "../../address";
import { type Loaded, together, useLive } from "../../api/loading";
import { route } from "../../api/request";
import { useProjectNamed } from "../../api/server";
import { Card, ClassTag, Warnings } from "../../parts/basics";
import { CommitLine, Describing } from "../../parts/commits";
import type { Diff, Lists, RunListing } from "../../types";
import { JobButton } from "../jobs/queueing";
import { measuredAt, RunFlags } from "../runs/list";
import { cleanCommitOf } from "../runs/run";
import { VerdictPill } from "./changes";

export interface Runs {
  base: RunListing;
  head: RunListing;
}

type RunId = number | string | undefined;

export function useRuns(base: RunId, head: RunId): Loaded<Runs> {
  const path = (id: RunId): string | null =>
    id === undefined ? null : `runs/${encodeURIComponent(id)}/listing`;
  return together({ base: useLive<RunListing>(path(base)), head: useLive<RunListing>(path(head)) });
}

export const isThinned = ({ base, head }: Runs): boolean => base.thinned || head.thinned;

function Side({
  title,
  run,
  rounds,
}: {
  title: string;
  run: RunListing;
  rounds: Parameters;
}): JSX.Element {
  return (
    <div>
      <small>{title}</small>
      {run.commit && <CommitLine project={run.project} hash={run.commit} />}
      <p>
        <Link to={{ page: "runs", id: run.id, ...rounds }}>Run {run.id}</Link>{" "}
        <span class="muted">
          {run.source === "uploaded" && `${run.label}, uploaded, `}
          {measuredAt(run)}
        </span>{" "}
        <ClassTag of={run} /> <RunFlags run={run} />
      </p>
    </div>
  );
}

function OtherComparisons({ of, but }: { of: Parameters; but?: number }): JSX.Element | null {
  const { comparisons = [] } =
    useLive<Pick<Lists, "comparisons">>(route("comparisons", of)).value ?? {};
  const others = comparisons.filter(({ base_run }) => base_run !== but).slice(0, 5);
  if (others.length === 0) return null;
  return (
    <p class="news">
      <span class="muted">perfd has also played these commits in turns:</span>
      {others.map((one) => (
        <span key={one.id}>
          <Link to={{ page: "compare", id: one.id }}>Comparison {one.id}</Link>{" "}
          <VerdictPill of={one} /> <ClassTag of={one} />
        </span>
      ))}
    </p>
  );
}

interface SidesProps {
  runs: Runs;
  /** Absent if the runs cannot be compared. */
  comparison?: Diff;
  /** For the links to the runs: the case and the pace on show. */
  rounds?: Parameters;
}

/** Only what can help is offered. */
function WayOn({ runs, comparison }: SidesProps): JSX.Element | null {
  const project = useProjectNamed(comparison?.project ?? runs.head.project)?.name;
  const [base, head] = [cleanCommitOf(runs.base), cleanCommitOf(runs.head)];
  const { paired = false, verdict } = comparison?.report ?? {};
  const isSettled = paired && verdict !== "inconclusive" && !isThinned(runs);
  if (!project || !base || !head || base === head) {
    return isSettled ? null : (
      <p class="muted">
        These are not runs of two commits of a project here, so perfd cannot measure them again. To
        be surer, upload runs with more rounds, or import several captures of each side.
      </p>
    );
  }
  const isUploaded = runs.base.source === "uploaded" || runs.head.source === "uploaded";
  const usual = paired ? "Measure them again" : "Measure them in lockstep";
  return (
    <>
      {!isSettled && isUploaded && (
        <p class="muted">
          perfd can play these commits in turns only on its own machine. That gives a comparison of
          its own, which may not hold for the machine that the uploads came from.
        </p>
      )}
      {!isSettled && (
        <JobButton project={project} class={runs.head.class} base={base} head={head}>
          {isUploaded ? "Measure them on perfd's machine" : usual}
        </JobButton>
      )}
      <OtherComparisons of={{ project, base, head }} but={comparison?.base_run} />
    </>
  );
}

export function Sides(props: SidesProps): JSX.Element {
  const { runs, comparison, rounds = {} } = props;
  const { base, head } = address();
  // perfd answers with a comparison of the same commits, if it has one.
  const standsIn = base && comparison && String(comparison.base_run) !== base;
  const asked = useRuns(standsIn ? base : undefined, standsIn ? head : undefined).value;
  const excluded = [asked?.base, asked?.head, runs.base, runs.head].filter((run) => run?.excluded);
  const how = comparison?.report.paired
    ? "Measured in lockstep"
    : "Measured apart, so small changes cannot be seen";
  return (
    <>
      <Warnings
        of={excluded.map(
          (run) => `run ${run?.id} has been excluded from the history, as one not to be trusted`,
        )}
      />
      <Card title="The two builds" aside={comparison && <span class="muted">{how}</span>}>
        <Describing hashes={[runs.base.commit, runs.head.commit]}>
          <div class="pair">
            <Side title="Base" run={runs.base} rounds={rounds} />
            <Side title="Head" run={runs.head} rounds={rounds} />
          </div>
        </Describing>
        {standsIn && (
          <p class="muted">
            You asked for runs {base} and {head}. perfd has also played their commits in turns,
            which is better evidence, so that is shown instead.
          </p>
        )}
        <WayOn {...props} />
      </Card>
    </>
  );
}
