import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { address, amend, go, Link } from "../address";
import { post, queueJob, useFetch, useLive, useSession, useTicks } from "../api";
import { formatDate } from "../format";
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
  type Tone,
  useProject,
} from "../parts";
import { ClassPicker, Picker, StatePicker } from "../pickers";
import type { Job, JobLog } from "../types";

const LOG_INTERVAL_MS = 700;

const TONES: Record<Job["state"], Tone> = {
  queued: "quiet",
  running: "busy",
  done: "good",
  failed: "bad",
  cancelled: "quiet",
  skipped: "quiet",
};

const hasEnded = ({ state }: Job): boolean => state !== "queued" && state !== "running";

export function JobForm(): JSX.Element {
  const { projects } = useSession().status;
  const names = projects.map(({ name }) => name);
  const { name: project, classes } =
    projects.find(({ name }) => name === address().project) ?? projects[0]!;
  const [head, base] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  async function queue(): Promise<void> {
    const [revision, against] = [head, base].map(
      (field) => field.current?.value.trim() || undefined,
    );
    if (!revision) throw new Error("Name a revision first.");
    const job = await queueJob({ project, class: address().class, head: revision, base: against });
    go({ page: "jobs", id: job.id });
  }
  return (
    <Card title="Measure or compare">
      <form class="controls">
        <Picker
          label="Project"
          value={project}
          options={names}
          onPick={(name) => amend({ project: name, class: null })}
        />
        <ClassPicker classes={classes} />
        <label>
          Revision
          <input
            ref={head}
            placeholder="A commit, branch or tag"
            autocapitalize="off"
            spellcheck={false}
          />
        </label>
        <label>
          Compare against
          <input
            ref={base}
            placeholder="Leave empty to measure"
            autocapitalize="off"
            spellcheck={false}
          />
        </label>
        <Action act={queue} primary>
          Queue the job
        </Action>
      </form>
    </Card>
  );
}

function Steer({ job }: { job: Job }): JSX.Element | null {
  if (job.state === "done") return null;
  const [action, words] = hasEnded(job) ? ["retry", "Retry"] : ["cancel", "Cancel"];
  return <Action act={() => post(`jobs/${job.id}/${action}`)}>{words}</Action>;
}

const Commits = ({ job: { project, base, head } }: { job: Job }): JSX.Element => (
  <>
    {base && (
      <>
        <Hash project={project} hash={base} /> to{" "}
      </>
    )}
    <Hash project={project} hash={head} />
  </>
);

const Results = ({ job: { run, comparison, alert } }: { job: Job }): JSX.Element => (
  <span class="links">
    {run && <Link to={{ page: "runs", id: run }}>Run {run}</Link>}
    {comparison && <Link to={{ page: "compare", id: comparison }}>Comparison {comparison}</Link>}
    {alert && <Link to={{ page: "alerts", id: alert }}>Alert {alert}</Link>}
  </span>
);

function Log({ job }: { job: Job }): JSX.Element {
  const [ticks] = useTicks(LOG_INTERVAL_MS);
  const loaded = useFetch<JobLog>(
    `jobs/${job.id}/log`,
    job.state === "running" ? ticks : job.state,
  );
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [loaded.value]);
  const note = ({
    currentTarget: { scrollTop, clientHeight, scrollHeight },
  }: {
    currentTarget: Element;
  }): void => {
    following.current = scrollTop + clientHeight > scrollHeight - 20;
  };
  return (
    <Card title="Log">
      <Await what="the log" loaded={loaded}>
        {({ text }) =>
          text ? (
            <pre
              ref={box}
              class="log"
              role="group"
              aria-label="The job's log"
              tabIndex={0}
              onScroll={note}
            >
              {text}
            </pre>
          ) : (
            <Empty>
              {hasEnded(job) ? "This job has no log." : "It appears here once the job starts."}
            </Empty>
          )
        }
      </Await>
    </Card>
  );
}

function OneJob({ id }: { id: string }): JSX.Element {
  const loaded = useLive<Job>(`jobs/${encodeURIComponent(id)}`);
  useProject(loaded.value?.project);
  const state = loaded.value?.state;
  return (
    <>
      <Heading title={`Job ${id}`}>
        <span role="status">{state && <Pill tone={TONES[state]}>{state}</Pill>}</span>
      </Heading>
      <Await what="the job" loaded={loaded}>
        {(job) => (
          <>
            {job.error && <p class="notice bad verbatim">{job.error}</p>}
            <Card title={`${job.kind}, in ${job.project}`} aside={<Steer job={job} />}>
              <Facts
                of={{
                  Commits: <Commits job={job} />,
                  "Machine class": job.class,
                  "In Nomad": job.nomad_job,
                  Queued: `${formatDate(job.created_at)}, by ${job.requested_by ?? "perfd"}`,
                  Took:
                    job.finished_at && job.started_at && `${job.finished_at - job.started_at} s`,
                  Result: job.state === "done" && <Results job={job} />,
                }}
              />
            </Card>
            <Log job={job} />
          </>
        )}
      </Await>
    </>
  );
}

function AllJobs(): JSX.Element {
  const table = (jobs: Job[]): JSX.Element => (
    <Table
      wraps
      name="Jobs"
      columns={["Job", "State", "Kind", "Project", "Commits", "Queued", "Result"]}
    >
      {jobs.map((job) => (
        <tr key={job.id}>
          <td>
            <Link to={{ page: "jobs", id: job.id }}>Job {job.id}</Link>
          </td>
          <td>
            <Pill tone={TONES[job.state]}>{job.state}</Pill>
          </td>
          <td>{job.kind}</td>
          <td>
            {job.project} <ClassTag of={job} />
          </td>
          <td>
            <Commits job={job} />
          </td>
          <td>{formatDate(job.created_at)}</td>
          <td>
            <Results job={job} /> <Steer job={job} />
          </td>
        </tr>
      ))}
    </Table>
  );
  return (
    <>
      <Heading title="Jobs">
        <StatePicker states={Object.keys(TONES)} />
      </Heading>
      <JobForm />
      <Listing of="jobs" empty="None. Push a commit, or queue one above.">
        {table}
      </Listing>
    </>
  );
}

export function JobsPage(): JSX.Element {
  const { id } = address();
  return id ? <OneJob id={id} /> : <AllJobs />;
}
