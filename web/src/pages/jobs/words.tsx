// How a job is described, wherever it appears.
import type { JSX } from "preact";

import { Link } from "../../address";
import { post } from "../../api/request";
import { useServer } from "../../api/server";
import { firstLine } from "../../format";
import { Action } from "../../parts/action";
import { Pill, type Tone } from "../../parts/basics";
import type { Job } from "../../types";

export const JOB_TONES: Record<Job["state"], Tone> = {
  queued: "quiet",
  running: "busy",
  done: "good",
  failed: "bad",
  cancelled: "quiet",
  skipped: "quiet",
};

export const hasEnded = ({ state }: Job): boolean => state !== "queued" && state !== "running";

export const JobState = ({ job: { state } }: { job: Job }): JSX.Element => (
  <Pill tone={JOB_TONES[state]}>{state}</Pill>
);

/** What it is doing, why it failed, or what it made. */
export function JobNews({ job }: { job: Job }): JSX.Element {
  const { id, run, comparison, verdict, alert, error } = job;
  const running = useServer().status.running.find((one) => one.job === id);
  return (
    <span class="news">
      {running && <span class="muted">{running.activity ?? "starting"}</span>}
      {error && <span class="failure">{firstLine(error)}</span>}
      {run && <Link to={{ page: "runs", id: run }}>Run {run}</Link>}
      {comparison && (
        <Link to={{ page: "compare", id: comparison }}>
          {/* Not "pass": it may have had no budgets. */}
          Comparison {comparison}: {verdict === "pass" ? "nothing failed" : verdict}
        </Link>
      )}
      {alert && <Link to={{ page: "alerts", id: alert }}>Alert {alert}</Link>}
    </span>
  );
}

export function Steer({ job }: { job: Job }): JSX.Element | null {
  if (job.state === "done") return null;
  const [action, words] = hasEnded(job) ? ["retry", "Retry"] : ["cancel", "Cancel"];
  return <Action act={() => post(`jobs/${job.id}/${action}`)}>{words}</Action>;
}
