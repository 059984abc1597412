import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { address, routeOfId } from "../../address";
import { useFetch, useLive } from "../../api/loading";
import { useTicks } from "../../events";
import { formatDate } from "../../format";
import { Await } from "../../parts/await";
import { Card, Empty, Facts, Heading } from "../../parts/basics";
import { CommitLines, Describing } from "../../parts/commits";
import { usePlaceInAddress } from "../../parts/pickers";
import type { Job, JobLog } from "../../types";
import { hasEnded, JobNews, JobState, Steer } from "./words";

const LOG_INTERVAL_MS = 700;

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

const Particulars = ({ job }: { job: Job }): JSX.Element => (
  <Card title={`${job.kind}, in ${job.project}`} aside={<Steer job={job} />}>
    <Describing hashes={[job.base, job.head]}>
      <Facts
        of={{
          Commits: <CommitLines of={job} />,
          "Machine class": job.class,
          "In Nomad": job.nomad_job,
          Queued: `${formatDate(job.created_at)}, by ${job.requested_by ?? "perfd"}`,
          Now: job.state === "running" && <JobNews job={job} />,
          Took: job.finished_at && job.started_at && `${job.finished_at - job.started_at} s`,
          Result: job.state === "done" && <JobNews job={job} />,
        }}
      />
    </Describing>
  </Card>
);

export function JobPage(): JSX.Element {
  const loaded = useLive<Job>(routeOfId("jobs"));
  usePlaceInAddress(loaded.value);
  return (
    <>
      <Heading title={`Job ${address().id}`}>
        <span role="status">{loaded.value && <JobState job={loaded.value} />}</span>
      </Heading>
      <Await what="the job" loaded={loaded}>
        {(job) => (
          <>
            <Particulars job={job} />
            {job.error && <pre class="notice bad">{job.error}</pre>}
            <Log job={job} />
          </>
        )}
      </Await>
    </>
  );
}
