import type { JSX } from "preact";

import { Link } from "../../address";
import { formatDate } from "../../format";
import { ClassTag, Heading, Table } from "../../parts/basics";
import { CommitLines, Describing } from "../../parts/commits";
import { asNamed, type List, Listing } from "../../parts/listing";
import { JobForm } from "./queueing";
import { JOB_TONES, JobNews, JobState, Steer } from "./words";

export const JOBS: List<"jobs"> = {
  name: "jobs",
  page: "jobs",
  choices: {
    state: asNamed(Object.keys(JOB_TONES)),
    kind: asNamed(["measure", "compare", "investigate", "verify"]),
  },
  empty: "None. Push a commit, or queue one above.",
  Rows: ({ items }) => (
    <Describing hashes={items.flatMap(({ base, head }) => [base, head])}>
      <Table wraps name="Jobs" columns={["Job", "State", "Commits", "Queued", "Result"]}>
        {items.map((job) => (
          <tr key={job.id}>
            <td>
              <Link to={{ page: "jobs", id: job.id }}>Job {job.id}</Link>
              <small>
                {job.kind}, in {job.project} <ClassTag of={job} />
              </small>
            </td>
            <td>
              <JobState job={job} />
            </td>
            <td class="text half">
              <CommitLines of={job} />
            </td>
            <td>
              {formatDate(job.created_at)}
              <small>by {job.requested_by ?? "perfd"}</small>
            </td>
            <td class="text half">
              <span class="news">
                <Steer job={job} /> <JobNews job={job} />
              </span>
            </td>
          </tr>
        ))}
      </Table>
    </Describing>
  ),
};

export const JobsPage = (): JSX.Element => (
  <>
    <Heading title="Jobs" />
    <JobForm />
    <Listing list={JOBS} />
  </>
);
